package migrate

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"k8s-pillar-ls/analysis/internal/config"
	"k8s-pillar-ls/analysis/internal/kubernetes"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/analysis/internal/yamldoc"
)

// This file finds the plain pillars that a machine may get together, although no node that is verified has them so.

var networkSection = regexp.MustCompile(`(?ms)^\s*kubernetes:.*^\s+network:`)

// blockOnJoinedPillars gives up where a pillar's network depends on the machine, or a loose one includes another.
func (c *chain) blockOnJoinedPillars() {
	for _, file := range c.model.Files() {
		content := file.Content()
		if !content.IsPillar || !networkSection.MatchString(content.Doc.File.Text) {
			continue
		}
		if include := content.Doc.Root.Pair("include").Key; file.Role == model.LooseFile && include != nil {
			c.block(include.Span(), "this pillar overrides the network of those that it includes; migrate them together by hand")
		} else if doubt := firstDoubtInNetwork(content); doubt != nil {
			c.block(doubt.Span(), "Jinja decides for each machine on this part of the network; migrate this pillar and the others by hand")
		} else if content.IsTemplate && content.Entity.IsPartial() {
			c.block(content.Doc.File.Span(0, 0), "what Jinja makes of this pillar cannot be told, and may override the network; migrate it and the others by hand")
		}
	}
}

// firstDoubtInNetwork returns a key or item of a network section that only some machines get, or nil.
func firstDoubtInNetwork(content *model.Content) (first *yamldoc.Element) {
	if !content.IsTemplate {
		return nil
	}
	// Where a key is written in several branches, each of them counts.
	content.Doc.Root.Walk(func(steps []yamldoc.Step) {
		var path []string
		for _, step := range steps[1:] {
			path = append(path, cmp.Or(step.Key, step.Value).Text)
		}
		last := steps[len(steps)-1]
		if _, _, isIn := kubernetes.Split(path); isIn && first == nil && content.Doubtful[last.Value] {
			first = cmp.Or(last.Key, last.Value)
		}
	})
	return first
}

// blockOnOverlappingTargets gives up where one machine may match two targets that each have network settings of their own.
func (c *chain) blockOnOverlappingTargets() {
	for _, node := range c.nodes {
		for _, role := range kubernetes.Roles {
			path := kubernetes.Path(role)
			if c.blocked || !node.IsMachine() || !node.Pillar.Get(path...).Exists() || !node.Pillar.MayLack(path...) {
				continue
			}
			if node.Pillar.MayLackAnything() {
				c.block(node.Place, "a machine of this target may get a pillar that cannot be read here, and that may override the network; migrate it by hand")
			} else if other := c.rivalOf(node, path); other != nil {
				c.block(node.Place, fmt.Sprintf("a machine of this target may get the network settings of %s too; migrate the two by hand", other.ID))
			}
		}
	}
}

// rivalOf returns a node that has a file for a path which the given node lacks, and lacks one that that has.
func (c *chain) rivalOf(node *model.Node, path []string) *model.Node {
	own := filesThatSet(node, path)
	for _, other := range c.model.All {
		if other.IsMachine() && !other.Pillar.MayLack(path...) {
			continue
		}
		theirs := filesThatSet(other, path)
		if len(kubernetes.Without(theirs, own)) > 0 && len(kubernetes.Without(own, theirs)) > 0 {
			return other
		}
	}
	return nil
}

func filesThatSet(node *model.Node, path []string) (files []string) {
	for _, definition := range node.Pillar.Definitions(path...) {
		files = append(files, definition.Entity.File.Path)
	}
	return files
}

// blockOnPossiblePillars gives up where a machine may get several network sections, and no node shows them together.
func (c *chain) blockOnPossiblePillars() {
	if c.model.Config.Kind != config.Pillars {
		return
	}
	for _, node := range c.model.Machines {
		for _, role := range kubernetes.Roles {
			path := kubernetes.Path(role)
			files := filesThatSet(node, path)
			var unsure *source.File
			for _, setter := range node.Pillar.PossibleSetters(path...) {
				files = append(files, setter.File.Path)
				if !c.isVerifiedWith(node, setter.File, path) {
					unsure = setter.File
				}
			}
			if !c.blocked && unsure != nil && len(kubernetes.AsSet(files)) > 1 {
				c.block(unsure.Span(0, 0), fmt.Sprintf("some machines of %s get this pillar beside others that set the network; migrate them together by hand", node.ID))
			}
		}
	}
}

// isVerifiedWith reports whether some machine surely has a file together with all of a node's own for a path.
func (c *chain) isVerifiedWith(node *model.Node, file *source.File, path []string) bool {
	own := filesThatSet(node, path)
	return slices.ContainsFunc(c.model.Including(file.Path), func(other *model.Node) bool {
		return other.IsMachine() && len(kubernetes.Without(own, filesThatSet(other, path))) == 0
	})
}

// blockOnOtherRoots gives up where the pillars of another environment set the network too, since Salt merges them all.
func (c *chain) blockOnOtherRoots() {
	place := c.nodes[0].Place
	if other := config.InOtherPillarRoot(c.model.FS, place.File.Path, networkSection); other != "" && !c.blocked {
		c.block(place, fmt.Sprintf("a machine may also get %s, of another environment; migrate the two by hand", other))
	}
}

// blockOnUnknownSections gives up where Jinja prints a whole network section, which may have any of the old keys.
func (c *chain) blockOnUnknownSections() {
	nodes := c.nodes
	if c.model.Config.Kind == config.Pillars {
		nodes = c.model.All
	}
	for _, node := range nodes {
		for _, role := range kubernetes.Roles {
			if section := node.Pillar.Get(kubernetes.Path(role)...); !c.blocked && section.Kind() == reclass.Unknown {
				c.block(section.Written().KeySpan(), "what Jinja puts here cannot be told, and may override the network; migrate it and the others by hand")
			}
		}
	}
}
