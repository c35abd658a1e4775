// Package sls reads plain Salt pillars, each by itself.
package sls

import (
	"cmp"
	"regexp"
	"strings"

	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/yamldoc"
)

// HasExtension reports whether a file is a plain pillar by its name alone.
func HasExtension(path string) bool { return strings.HasSuffix(path, ".sls") }

var (
	pillarTop = regexp.MustCompile(`(?m)^\x{FEFF}?(?:\{\s*)?["']?kubernetes["']?\s*:`)
	roleKey   = regexp.MustCompile(`\b(?:master|pool|common)["']?\s*:`)
	classTop  = regexp.MustCompile(`(?m)^\x{FEFF}?parameters:`)
	jinja     = regexp.MustCompile(`\{[{%#]`)
)

// Read reads a file as a pillar of the kubernetes formula, or says why it is skipped.
func Read(name string, doc *yamldoc.Doc) model.Reading {
	reading := model.Reading{Options: reclass.PillarOptions}
	switch text := doc.File.Text; {
	case len(doc.Errors) > 0 && jinja.MatchString(text) && !classTop.MatchString(text):
		reading.Skipped = "it needs Jinja to be YAML"
	case !isPillar(doc):
		reading.Skipped = "it is no pillar of the kubernetes formula"
	default:
		reading.Entity, reading.IsPillar = reclass.CompilePillar(name, doc), true
	}
	return reading
}

// isPillar asks more of a YAML file than of a .sls, since many tools have a kubernetes key in their settings.
func isPillar(doc *yamldoc.Doc) bool {
	text, formula := doc.File.Text, doc.Root.Get("kubernetes")
	isState := HasExtension(doc.File.Path)
	if len(doc.Errors) > 0 {
		return pillarTop.MatchString(text) && (isState || roleKey.MatchString(text))
	}
	return formula != nil && (isState || cmp.Or(formula.Get("master"), formula.Get("pool"), formula.Get("common")) != nil)
}
