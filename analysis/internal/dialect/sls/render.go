package sls

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/display"
	"k8s-pillar-ls/analysis/internal/formula"
	"k8s-pillar-ls/analysis/internal/jinja"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/analysis/internal/yamldoc"
)

// A rendering is a file after Salt's renderers: Jinja, then YAML, and perhaps gpg.
type rendering struct {
	doc               *yamldoc.Doc
	isTemplate, isTop bool
	veils             map[*yamldoc.Element]reclass.Veil
	// doubtful holds the keys and values that are there on some machines only.
	doubtful map[*yamldoc.Element]bool
	problems []reclass.Problem
	lacks    *reclass.MissingImport
	// hasUnknowns is set where something that is not known has had a part in the output.
	hasUnknowns bool
	isPartial   bool
	skipped     string
}

// shebang does not match the line of an interpreter, which has a slash and is not for Salt.
var shebang = regexp.MustCompile(`^\x{FEFF}?#!([^/\r\n]*)(?:[\r\n]|$)`)

func render(text model.Text, root string, defaults *yamldoc.Element) *rendering {
	r := &rendering{isTop: text.Role == model.TopFile, doc: &yamldoc.Doc{File: text.File}, veils: map[*yamldoc.Element]reclass.Veil{}, doubtful: map[*yamldoc.Element]bool{}}
	renderers := renderersOf(text.File.Text)
	switch {
	case slices.ContainsFunc(renderers, func(name string) bool { return !slices.Contains([]string{"jinja", "yaml", "json", "gpg"}, name) }):
		r.skip("its first line asks for another renderer than Jinja and YAML")
	case slices.Contains(renderers, "jinja") && jinja.HasTag(text.File.Text):
		r.isTemplate = true
		r.runTemplate(text, root, defaults)
	default:
		r.doc = yamldoc.Salt.Parse(text.File)
	}
	for i := range r.doc.Errors {
		r.doc.Errors[i].Message = strings.ReplaceAll(r.doc.Errors[i].Message, "reclass", "Salt")
	}
	r.veilCiphers()
	return r
}

func renderersOf(text string) []string {
	line := shebang.FindStringSubmatch(text)
	if line == nil {
		return []string{"jinja", "yaml"}
	}
	return strings.FieldsFunc(line[1], func(r rune) bool { return r == '|' || r == '_' || r == ' ' })
}

func (r *rendering) skip(reason string) { r.skipped, r.isPartial = reason, true }

const cipherStart = "-----BEGIN PGP MESSAGE-----"

// veilCiphers needs no renderer to be named, since the master's own settings may ask for gpg.
func (r *rendering) veilCiphers() {
	r.doc.Root.Walk(func(steps []yamldoc.Step) {
		value := steps[len(steps)-1].Value
		if value.IsScalar() && (strings.Contains(value.Text, cipherStart) || strings.Contains(value.Span().Text(), cipherStart)) {
			r.veils[value] = reclass.Veil{IsUnknown: true, IsSecret: true, Placeholder: jinja.NewUnknown("gpg").String()}
			// A tag is about the plain text.
			r.doc.Errors = slices.DeleteFunc(r.doc.Errors, func(err yamldoc.Error) bool { return err.Span == value.FullSpan() })
		}
	})
}

// unmodelledTag matches what Salt knows and the evaluator does not.
var unmodelledTag = regexp.MustCompile(`\{%[-+]?\s*(?:extends|profile|autoescape|print|for\b.*\brecursive)\b`)

func (r *rendering) runTemplate(text model.Text, root string, defaults *yamldoc.Element) {
	name, _ := filepath.Rel(root, text.File.Path) // root holds the file
	template := formula.PillarTemplate{
		Template: jinja.Parse(filepath.ToSlash(name), text.File), SLS: text.Name, Defaults: defaults, Grains: text.Settings.Grains,
		Read: func(name string) *source.File { return text.Import(filepath.Join(root, filepath.FromSlash(name))) },
	}
	switch result := template.Render(); {
	case result.Err != nil:
		r.stopAt(result.Err, template)
	case len(result.Faults) > 0 && result.Faults[0].Kind == jinja.Missing:
		fault := result.Faults[0]
		r.fail(fault.Span, cannotRender, "the mapping has no key "+display.Public(nil).Key(fault.Detail), true)
	default:
		r.readOutput(text.File, result)
		// Any file that a computed name fits has a say in what the pillar comes to.
		for _, name := range result.UnknownNames {
			text.ImportAll(root, template.PathOf(asPattern(name)))
		}
	}
}

// readOutput reads all branches that an unknown decides on at once or, if that is no YAML, fewer of them.
func (r *rendering) readOutput(template *source.File, result *jinja.Result) {
	var flat *output
	isBranchBroken := false
	for i, keeps := range []func(jinja.Piece) bool{
		func(jinja.Piece) bool { return true },
		func(piece jinja.Piece) bool { return !piece.IsAlternative },
		func(piece jinja.Piece) bool { return !piece.IsDoubtful },
	} {
		flat = flatten(template, result, keeps)
		r.doc = yamldoc.Salt.Parse(flat.file)
		r.isPartial = i > 0 || result.HasGaps || len(result.Faults) > 0 || len(result.UnknownNames) > 0
		isBranchBroken = len(r.doc.Errors) > 0 && flat.isFaultOfOneBranch(r.doc.Errors[0])
		if len(r.doc.Errors) == 0 || !flat.hasDoubts || isBranchBroken {
			break
		}
	}
	if isBranchBroken {
		r.doc.Errors = r.doc.Errors[:1]
	} else if slices.ContainsFunc(r.doc.Errors, flat.mayBeCausedByUnknown) {
		r.doc.Errors = nil
		r.skip("what it comes to depends on the machine")
	}
	r.hasUnknowns = jinja.HasPlaceholder(result.Text)
	r.noteUnknowns(flat, secretsOf(result))
	r.doc.Relocate(template, flat.place)
}

// isUnsure reports whether an element may be absent or something else on some machines.
func (r *rendering) isUnsure(n *yamldoc.Element) bool {
	return r.doubtful[n] || jinja.HasPlaceholder(n.Target().Text)
}

// hasDoubtIn accepts nil.
func (r *rendering) hasDoubtIn(n *yamldoc.Element) (hasDoubt bool) {
	n.Walk(func(steps []yamldoc.Step) { hasDoubt = hasDoubt || r.doubtful[steps[len(steps)-1].Value] })
	return hasDoubt
}
