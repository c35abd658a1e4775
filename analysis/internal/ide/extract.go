package ide

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"k8s-pillar-ls/analysis/internal/config"
	"k8s-pillar-ls/analysis/internal/dialect/salt"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/secret"
	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/analysis/internal/yamldoc"
)

// An extraction makes a parameter of a scalar, or of a part of its text.
type extraction struct {
	*View
	scalar *yamldoc.Element
	// part is the zero Span where the whole scalar is taken.
	part     source.Span
	inBraces bool
	isSecret bool
	name     string
}

// Extractions offers to make a parameter of the literal at the cursor, or of the part of a text that is selected.
func (v *View) Extractions(start, end int) []Action {
	t := v.targetAt(start)
	if t == nil || t.value == nil || len(t.path) == 0 || v.content().IsPillar || end > t.span.End {
		return nil
	}
	steps := v.content().Doc.Root.StepsTo(start)
	e := extraction{View: v, scalar: t.value, inBraces: steps[len(steps)-2].Value.Style == yamldoc.Flow}
	literal := t.value.Text
	if text := t.value.TextSpan(0, len(literal)); t.value.Kind == yamldoc.String && start < end && (start > text.Start || end < text.End) {
		e.part = text.File.Span(max(start, text.Start), min(end, text.End))
		literal = e.part.Text()
	} else if slices.Equal(t.path, v.pathOfParameter(t.path[len(t.path)-1])) {
		return nil
	}
	// Salt fills in a <<placeholder>> of reclass:storage only where it stands.
	if t.span.Start == t.span.End || v.options().HasSentinel(literal) || placeholders.MatchString(literal) {
		return nil
	}
	e.isSecret = isSecretOnAny(t.nodes, t.path)
	e.name = v.freeName(t.path, e.isSecret)
	return []Action{{Title: "Extract the parameter " + e.name, Work: e.run}}
}

// pathOfParameter follows the custom of the model's kind.
func (v *View) pathOfParameter(name string) []string {
	if v.Config.Kind == config.Kapitan {
		return []string{name}
	}
	return []string{salt.Param, name}
}

// isSecretOnAny takes a list's item to be a secret if anything in the list is.
func isSecretOnAny(nodes []*model.Node, path []string) bool {
	if secret.IsPath(path) {
		return true
	}
	return slices.ContainsFunc(nodes, func(node *model.Node) bool { return isSecretAt(node.Pillar.Parameters(), path) })
}

func isSecretAt(value reclass.Value, path []string) bool {
	switch {
	case len(path) == 0:
		return value.Exists() && value.IsSecret()
	case path[0] != "":
		return isSecretAt(value.Get(path[0]), path[1:])
	}
	for item := range value.Items() {
		if isSecretAt(item, path[1:]) {
			return true
		}
	}
	return false
}

var notInName = regexp.MustCompile(`\W+`)

// freeName joins the first key of a path with as few of its last ones as make a name that the model does not have yet.
func (v *View) freeName(path []string, isSecret bool) string {
	keys := slices.DeleteFunc(slices.Clone(path), func(key string) bool { return key == "" || key == salt.Param })
	if len(keys) == 0 {
		keys = []string{"value"}
	}
	first, rest := keys[:1], keys[1:]
	// One word, such as port, says too little.
	taken := min(2, len(rest))
	if strings.Contains(keys[len(keys)-1], "_") {
		taken = min(1, len(rest))
	}
	for ; ; taken++ {
		parts := slices.Concat(first, rest[max(len(rest)-taken, 0):])
		if taken > len(rest) {
			parts = append(parts, strconv.Itoa(taken-len(rest)+1))
		}
		name := strings.Trim(notInName.ReplaceAllString(strings.Join(parts, "_"), "_"), "_")
		if !yamldoc.IsPlainString(name) || name == "" {
			name = strings.Trim("value_"+name, "_")
		}
		if isSecret && !secret.IsKey(name) {
			name += "_secret"
		}
		if !v.hasParameter(name) {
			return name
		}
	}
}

func (v *View) hasParameter(name string) bool {
	path := v.pathOfParameter(name)
	return slices.ContainsFunc(v.Files(), func(file *model.File) bool {
		entity := file.Content().Entity
		if entity == nil || !strings.Contains(file.Source().Text, name) {
			return false
		}
		return keysIn(file, path) != nil || slices.ContainsFunc(entity.References, func(r *reclass.Reference) bool { return hasPrefix(r.Path, path) })
	})
}

func (e extraction) run(ctx context.Context) (*Edit, error) {
	path := e.pathOfParameter(e.name)
	reference, value := e.options().SpellReference(path), e.scalar
	replacement := source.Edit{Span: e.scalar.Span(), NewText: reference}
	if e.part.File != nil {
		replacement.Span, value = e.part, yamldoc.TextElement(e.part)
	}
	if e.inBraces && (e.part.File == nil || e.scalar.Style == yamldoc.Plain) {
		whole := e.scalar.Span()
		text := whole.File.Text[whole.Start:replacement.Span.Start] + reference + whole.File.Text[replacement.Span.End:whole.End]
		replacement = source.Edit{Span: whole, NewText: "'" + strings.ReplaceAll(text, "'", "''") + "'"}
	}
	editor := &yamldoc.Editor{Doc: e.content().Doc}
	editor.Apply(replacement)
	addScalar(editor, path, value)
	edit, err := e.proveText(ctx, editor, e.allowance)
	if err != nil && ctx.Err() == nil {
		return nil, fmt.Errorf("cannot extract %s: %w", e.name, err)
	}
	return edit, err
}

// allowance lets a node gain the parameter, and nothing else.
func (e extraction) allowance(pair model.NodePair) model.Allowance {
	return model.Allowance{
		MayChange: func(change reclass.Change) bool {
			return !change.Before.Exists() && hasPrefix(e.pathOfParameter(e.name), change.Path)
		},
		Objection: func() string {
			if parameter := pair.After.Pillar.Get(e.pathOfParameter(e.name)...); e.isSecret && parameter.Exists() && !parameter.IsSecret() {
				return "the secret would no longer be hidden"
			}
			return ""
		},
	}
}
