package lint

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"k8s-pillar-ls/analysis/internal/dialect/salt"
	"k8s-pillar-ls/analysis/internal/finding"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/internal/words"
)

// Limits on the search for a class that a node lacks.
const (
	mostCandidates = 50
	mostFixedFiles = 20
	mostLacked     = 500
)

// A lackedClass sets several of the parameters that a node lacks.
type lackedClass struct {
	name string
	// params is sorted, and size counts the class with all that it includes.
	params []string
	size   int
}

// suggestLackedClass makes a class the remedy of a missing parameter, if it sets others that the node lacks too.
func suggestLackedClass(p *ModelPass, f *finding.Finding, failure *failure) {
	node := failure.nodes[0]
	lacked, _ := p.run.lackedByNode.LoadOrStore(node, sync.OnceValue(func() []string { return lackedNames(node) }))
	params := lacked.(func() []string)()
	if !isParameter(failure.Path) || len(params) < 2 || len(params) > mostLacked {
		return
	}
	cluster := node.Cluster
	if slices.ContainsFunc(failure.nodes, func(other *model.Node) bool { return other.Cluster != cluster }) {
		cluster = ""
	}
	type key struct{ cluster, params string }
	classes := remember(p, key{cluster, strings.Join(params, "\x00")}, func(p *ModelPass) []lackedClass { return findLackedClasses(p, cluster, params) })
	at := slices.IndexFunc(classes, func(class lackedClass) bool {
		return slices.Contains(class.params, failure.Path[1]) && !node.Merges(p.Class(class.name))
	})
	if at < 0 {
		return
	}
	class := classes[at]
	f.Cause = "class " + class.name
	f.Remedy = fmt.Sprintf("include %s, which sets %s", class.name, words.List(class.params, 3))
	if edits := includeEdits(p, failure, class.name); edits != nil {
		f.Fixes = []finding.Fix{{Title: "Include " + class.name, Edits: edits, Effect: finding.ChangesValue}}
	}
}

func lackedNames(node *model.Node) (names []string) {
	for i := range node.Pillar.Problems {
		problem := &node.Pillar.Problems[i]
		if problem.Kind == reclass.UnresolvedReference && (!problem.HeldBack || problem.IsEarly) && isParameter(problem.Path) {
			names = append(names, problem.Path[1])
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// A classFinder notes each name that it is asked for, so that a class which comes or goes elsewhere redoes nothing.
type classFinder func(name string) *model.File

// findLackedClasses returns the classes that set several of the parameters, the best first.
func findLackedClasses(p *ModelPass, cluster string, params []string) (classes []lackedClass) {
	asked := map[string]bool{}
	find := func(name string) *model.File {
		asked[name] = true
		return p.Class(name)
	}
	p.require(func(now *run) bool {
		return !slices.ContainsFunc(now.Delta.Classes, func(name string) bool { return asked[name] })
	})
	for _, param := range params {
		p.readPath([]string{salt.Param, param})
	}
	for _, name := range candidatesFor(p, find, cluster, params) {
		files := withIncluded(p, find, find(name))
		class := lackedClass{name: name, size: len(files)}
		for _, param := range params {
			if slices.ContainsFunc(files, func(file *model.File) bool { return setsParameter(file, param) }) {
				class.params = append(class.params, param)
			}
		}
		if len(class.params) > 1 && (isClusterSettings(files[0]) || !slices.ContainsFunc(files, givesRole)) {
			classes = append(classes, class)
		}
	}
	slices.SortFunc(classes, func(a, b lackedClass) int {
		return cmp.Or(len(b.params)-len(a.params), a.size-b.size, strings.Compare(a.name, b.name))
	})
	return classes
}

// candidatesFor returns the classes that set one of the parameters, and those above them by name. It leaves out other clusters.
func candidatesFor(p *ModelPass, find classFinder, cluster string, params []string) (names []string) {
	for _, param := range params {
		for _, id := range filesThatSet(p, []string{salt.Param, param}) {
			file := p.FileWithID(id)
			if own, _ := salt.SplitClusterClass(file.Name); file.Role != model.ClassFile || own != "" && own != cluster {
				continue
			}
			for name := file.Name; name != "" && len(names) < mostCandidates; name = name[:max(strings.LastIndex(name, "."), 0)] {
				if find(name) != nil && !slices.Contains(names, name) {
					names = append(names, name)
				}
			}
		}
	}
	return names
}

// withIncluded returns a class, and then all that it includes by a plain name.
func withIncluded(p *ModelPass, find classFinder, class *model.File) []*model.File {
	files, seen := []*model.File{class}, map[*model.File]bool{class: true}
	for i := 0; i < len(files); i++ {
		text := files[i].Source()
		p.require(func(now *run) bool { return !now.Delta.Outdates(text) })
		for _, entry := range files[i].Content().Entity.Classes {
			if included := find(entry.Name); included != nil && !seen[included] {
				seen[included] = true
				files = append(files, included)
			}
		}
	}
	return files
}

func setsParameter(file *model.File, name string) bool {
	return file.Content().Entity.Sets(salt.Param, name).Key != nil
}

// isClusterSettings holds for the init classes in which a cluster keeps what all its nodes share.
func isClusterSettings(file *model.File) bool {
	const deepest = 3 // cluster/NAME/PART/init.yml
	return salt.ClusterOfFile(file) != "" && strings.HasPrefix(path.Base(file.Relative), "init.") && strings.Count(file.Relative, "/") <= deepest
}

// givesRole reports whether a class would also deploy something on the node.
func givesRole(file *model.File) bool {
	return applicationsOf(file) != nil || slices.ContainsFunc(file.Content().Entity.Classes, func(entry reclass.ClassEntry) bool {
		return salt.FormulaOf(entry.Name) != ""
	})
}

// includeEdits lists the class first, so that it overrides nothing. It returns nil if some node has no place for it.
func includeEdits(p *ModelPass, failure *failure, class string) (edits []source.Edit) {
	var files []*model.File
	for _, node := range failure.nodes {
		file := placeToInclude(p, node)
		if file == nil || len(files) > mostFixedFiles {
			return nil
		}
		if !slices.Contains(files, file) {
			files = append(files, file)
			edits = append(edits, file.Content().Doc.PrependItem("classes", class))
		}
	}
	return edits
}

// placeToInclude returns the node's first class in its cluster's folder, or else its own file, or nil.
func placeToInclude(p *ModelPass, node *model.Node) *model.File {
	for _, entry := range node.Pillar.Input.Entity.Classes {
		if file := p.Class(entry.Name); salt.ClusterOfFile(file) != "" {
			return file
		}
	}
	if node.Origin == model.FromFile {
		return p.File(node.Place.File.Path)
	}
	return nil
}
