package sls

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"k8s-pillar-ls/analysis/internal/display"
	"k8s-pillar-ls/analysis/internal/formula"
	"k8s-pillar-ls/analysis/internal/jinja"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/secret"
	"k8s-pillar-ls/analysis/internal/source"
)

// This file turns what stops a template into a problem, or into a reason to skip the file.

const cannotRender = "Salt cannot render this pillar"

// stopAt tells the errors that Salt would have too from those that may be the evaluator's.
func (r *rendering) stopAt(err *jinja.Error, template formula.PillarTemplate) {
	switch isSyntax := err.NamedAt.File != nil; {
	case isSyntax && unmodelledTag.MatchString(err.Span.File.Text):
		r.skip("its Jinja has a tag that is not supported")
	case isSyntax && err.Span.File == template.File:
		r.fail(err.Span, "Salt cannot read this as Jinja", err.Message, false)
	case isSyntax:
		at := template.File.Span(0, 0)
		if err.NamedAt.File == template.File {
			at = err.NamedAt
		}
		r.fail(at, cannotRender, fmt.Sprintf("line %d of %s is no valid Jinja", err.Span.Line(), filepath.Base(err.Span.File.Path)), false)
	case err.UnsetName != "" && err.Span.File == template.File && mayBeUnquotedSecret(err):
		r.fail(err.Span, cannotRender, "a name that it uses here is undefined; if that is meant as text, quote it", true)
	case (err.UnsetName != "" || err.IsCertain) && err.Span.File == template.File:
		r.fail(err.Span, cannotRender, err.Message, true)
	case err.Lacks != "" && err.Span.File == template.File && template.PathOf(err.Lacks) != "":
		r.lacks = &reclass.MissingImport{
			Path:    "/" + template.PathOf(err.Lacks),
			Problem: problemAt(err.Span, cannotRender, "the file that it imports here does not exist", true),
		}
		r.skip("a file that it imports is not at hand")
	case mayQuoteSecret(err.Span):
		r.skip("its Jinja stops")
	default:
		r.skip("its Jinja stops: " + err.Message)
	}
}

func (r *rendering) fail(at source.Span, outcome, cause string, needsNode bool) {
	if mayQuoteSecret(at) {
		cause = "if this is a secret with a brace in it, put it between raw and endraw tags"
	}
	r.problems = append(r.problems, problemAt(at, outcome, cause, needsNode))
	r.isPartial = true
}

func problemAt(at source.Span, outcome, cause string, needsNode bool) reclass.Problem {
	return reclass.Problem{Kind: reclass.TemplateError, Span: at, Message: outcome + ": " + cause, NeedsNode: needsNode}
}

// spacedTag matches a tag as people write one, which a password with a brace in it does not look like.
var spacedTag = regexp.MustCompile(`(?:^|[\s"':=/])\{[{%][-+]? .* [-+]?[}%]\}`)

// mayQuoteSecret reports whether what is taken for a tag may be a piece of a secret, so that no message must quote it.
func mayQuoteSecret(at source.Span) bool {
	line := at.File.LineAt(at.Start)
	return at.File.IsSecret || display.MayHoldSecret(line) && !spacedTag.MatchString(line.Text())
}

// mayBeUnquotedSecret is false for a name such as db_password, which says what a secret is for.
func mayBeUnquotedSecret(err *jinja.Error) bool {
	isLabel := secret.IsMentioned(err.UnsetName) && strings.Trim(err.UnsetName, "abcdefghijklmnopqrstuvwxyz_") == ""
	return !isLabel && display.MayHoldSecret(err.Span.File.LineAt(err.Span.Start))
}
