package lint

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/dialect/salt"
	"k8s-pillar-ls/analysis/internal/finding"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/analysis/internal/yamldoc"
	"k8s-pillar-ls/internal/suggest"
	"k8s-pillar-ls/internal/words"
)

var unresolvedReference = &Rule{
	Name:     "unresolved-reference",
	Severity: finding.Error,
	Summary:  "a reference names a value that is not set",
	Model:    func(p *ModelPass) { reportProblems(p, explainUnresolved) },
	Hints:    hintAtOpenReferences,
}

const maxRelated = 5

var shellVariable = regexp.MustCompile(`^(?:[A-Z_][A-Z0-9_]*|\d+|[@#*?].*|\w+(?::[-=?+]|[%#/^,\[]).*)$`)

// explainUnresolved adds the likeliest cause and remedy to a missing reference.
func explainUnresolved(p *ModelPass, f *finding.Finding, failure *failure) {
	if failure.Path == nil {
		return
	}
	nameCause(f, failure)
	if failure.IsEarly {
		explainEarly(f, failure)
		if f.Severity == finding.Error {
			suggestLackedClass(p, f, failure)
		}
		return
	}
	pillar, reference, path := failure.nodes[0].Pillar, failure.Reference, failure.Path
	options := pillar.Options
	written := options.JoinPath(path)
	f.Message += " on " + words.List(slices.Compact(model.IDs(failure.nodes)), 1)
	fixable := reference.Path != nil && strings.HasPrefix(f.Span.Text(), options.ReferenceOpen)
	suggestEscape := func(what string) {
		f.Remedy = fmt.Sprintf("if this is %s, write %s%s to keep it from reclass", what, options.Escape, options.ReferenceOpen)
		if fixable {
			f.Fixes = escapeFix(options, reference, f.Span)
		}
	}
	if reference.MayBeText() {
		suggestEscape("a part of the secret")
	}
	if !slices.Equal(pillar.ShownPath(reference, path), path) {
		return
	}
	setters := settersOf(p, path)
	meant := misspelledPath(pillar, path)
	if meant == nil && len(setters) == 0 && !shellVariable.MatchString(written) {
		meant = nearestPath(p, pillar, path)
	}

	switch parent := pillar.Get(path[:len(path)-1]...); {
	case meant != nil:
		f.Remedy = fmt.Sprintf("did you mean %s?", options.SpellReference(meant))
		if fixable {
			f.Fixes = finding.Replace("Change to "+options.SpellReference(meant), f.Span, options.SpellReference(meant), finding.ChangesValue)
		}
	case shellVariable.MatchString(written) || len(path) == 1 && reference.Element.Style == yamldoc.BlockText:
		suggestEscape("a shell variable")
	case parent.Kind() == reclass.List:
		f.Remedy = "reclass takes a list index anywhere in a path but at its end; give the item a parameter of its own"
	case parent.Kind().IsScalar() && parent.Kind() != reclass.Null:
		f.Remedy = fmt.Sprintf("%s is %s, not a mapping", options.JoinPath(path[:len(path)-1]), parent.Kind())
	default:
		f.Remedy = "set it in the node or in one of its classes"
		pointAtEntries(f, failure)
		f.Related = append(f.Related, setters...)
		suggestLackedClass(p, f, failure)
		allowForAbsentFormulas(p, f, failure, len(setters) > 0)
	}
}

// nameCause lets the uses of one missing value fold into one finding. A lone name is most often a shell's variable.
func nameCause(f *finding.Finding, failure *failure) {
	pillar := failure.nodes[0].Pillar
	if len(failure.Path) > 1 && !failure.Reference.MayBeText() {
		f.Cause = "value " + pillar.Options.JoinPath(failure.Path)
		f.AsRelated = pillar.Options.JoinPath(pillar.ShownPath(failure.Reference, failure.Path)) + " is needed here too"
	}
}

// explainEarly is about the use of a cluster_param on a node that exists before any machine has registered.
func explainEarly(f *finding.Finding, failure *failure) {
	f.Remedy = "give it a value in a class, which cluster.overrides then replaces"
	if slices.ContainsFunc(failure.nodes, func(node *model.Node) bool { return node.Master == nil }) {
		f.Message += " until a machine registers, and none can while its Salt master does not render"
	} else {
		f.Severity = finding.Warning
		f.Message += " until a machine registers, so these nodes do not render before that"
	}
	if late := failure.nodes[0].Pillar.Input.Late.Sets(failure.Path...).KeySpan(); late.File != nil {
		f.Related = []finding.Related{{Span: late, Message: "a registering machine sets it here"}}
	}
}

func escapeFix(options *reclass.Options, reference *reclass.Reference, span source.Span) []finding.Fix {
	escape := options.Escape
	if reference.Element.Style == yamldoc.DoubleQuoted {
		escape = strings.ReplaceAll(escape, `\`, `\\`)
	}
	return finding.Replace("Keep as text: "+options.Escape+options.ReferenceOpen+"…"+options.ReferenceClose,
		span.File.Span(span.Start, span.Start), escape, finding.ChangesValue)
}

// pointAtEntries leads from the generated nodes that lack a parameter to the entries that should give it to them.
func pointAtEntries(f *finding.Finding, failure *failure) {
	for _, node := range failure.nodes {
		if node.Entry == "" || failure.Path[0] != salt.Param || len(f.Related) == maxRelated ||
			slices.ContainsFunc(f.Related, func(r finding.Related) bool { return r.Span == node.Place }) {
			continue
		}
		section := salt.ParamsSection(node)
		if len(f.Related) == 0 {
			f.Remedy = fmt.Sprintf("set it in %s of %s, or in one of the node's classes", section, node.Entry)
		}
		f.Related = append(f.Related, finding.Related{Span: node.Place, Message: fmt.Sprintf("this entry makes %s, and its %s lack it", node.ID, section)})
	}
}

// misspelledPath returns the path that exists once its punctuation is put right, or nil.
func misspelledPath(pillar *reclass.Pillar, path []string) []string {
	written := strings.TrimSpace(pillar.Options.JoinPath(path))
	parts := strings.FieldsFunc(written, func(r rune) bool { return strings.ContainsRune(".:; /"+pillar.Options.Delimiter, r) })
	candidates := [][]string{parts, append([]string{salt.Param}, parts...)}
	if len(parts) > 1 && strings.HasPrefix(strings.Trim(parts[0], "_"), "param") {
		candidates = append(candidates, append([]string{salt.Param}, parts[1:]...))
	}
	if name, glued := strings.CutPrefix(written, salt.Param+"_"); glued {
		candidates = append(candidates, []string{salt.Param, name})
	}
	for _, candidate := range candidates {
		if len(candidate) > 0 && !slices.Equal(candidate, path) && pillar.Get(candidate...).Exists() {
			return candidate
		}
	}
	return nil
}

// nearestPath replaces each key that does not exist by the nearest that does, or returns nil.
func nearestPath(p *ModelPass, pillar *reclass.Pillar, path []string) []string {
	meant, value := slices.Clone(path), pillar.Parameters()
	for i, name := range path {
		if !value.Get(name).Exists() {
			if !mayCompare(p, value.Len()) {
				return nil
			}
			// node01 is no slip for node02.
			meant[i] = suggest.Nearest(name, value.Names())
			if meant[i] == "" || words.AreNumberedAlike(meant[i], name) && len(meant[i]) == len(name) {
				return nil
			}
		}
		value = value.Get(meant[i])
	}
	// The value that fails is often the nearest name, and pointing it at itself is no help.
	if slices.Equal(meant, path) || value.Kind() == reclass.Failed {
		return nil
	}
	return meant
}
