package model

import (
	"fmt"
	"regexp"
	"slices"

	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/source"
)

// This file tells from the text alone what a template outside the model may read or list.

// WholeMapping matches what follows a key whose value a template takes as a whole, to look into it later.
const WholeMapping = `["']?\]?\s*(?:[,)|]|-?%\})`

// FirstLookUp returns where a template first looks up a name in any mapping, or a zero span.
func FirstLookUp(text *source.File, name string) source.Span {
	if at := regexp.MustCompile(`[."']` + regexp.QuoteMeta(name) + `(?:[^\w-]|$)`).FindStringIndex(text.Text); at != nil {
		return text.Span(at[0], at[1])
	}
	return source.Span{}
}

// IsClassTemplate reports whether a class or a node file is written from a text, as init.yml is from init.yml.j2.
func IsClassTemplate(text *source.File) bool {
	return reclass.HasModelExtension(templatedBy(text.Path)) && HasClassSection(text.Text)
}

var classSection = regexp.MustCompile(`(?m)^\x{FEFF}?(?:parameters|classes):`)

// HasClassSection goes by the text alone, which need not be valid YAML.
func HasClassSection(text string) bool { return classSection.MatchString(text) }

var listedName = regexp.MustCompile(`(?m)(?:^[ \t]*- +|[\[,] *)["']?([\w.-]+)`)

var (
	readsClasses = regexp.MustCompile(`[.:"']classes\b`)
	askedName    = regexp.MustCompile(`(?:["']|:classes:)([\w.*-]+)`)
)

// RequireUnasked fails if a template tests whether a node has one of some classes.
func (s *Surroundings) RequireUnasked(classes ...string) error {
	for _, text := range s.Templates() {
		if !readsClasses.MatchString(text.Text) {
			continue
		}
		for _, at := range askedName.FindAllStringSubmatchIndex(text.Text, -1) {
			name := text.Span(at[2], at[3])
			isTarget := text.Text[at[0]] == ':'
			isAsked := func(class string) bool { return class == name.Text() || isTarget && reclass.Fits(name.Text(), class) }
			if slices.ContainsFunc(classes, isAsked) {
				return fmt.Errorf("the template at %s asks for %s by that name; change that first, or exclude the file in the config",
					s.model.Config.Place(name), name.Text())
			}
		}
	}
	return nil
}

// RequireUnlisted fails if the template of a class or a node lists one of some classes.
func (s *Surroundings) RequireUnlisted(classes ...string) error {
	for _, text := range s.Templates() {
		if !IsClassTemplate(text) {
			continue
		}
		for _, at := range listedName.FindAllStringSubmatchIndex(text.Text, -1) {
			if name := text.Span(at[2], at[3]); slices.Contains(classes, name.Text()) {
				return fmt.Errorf("the template at %s lists %s; change that first", s.model.Config.Place(name), name.Text())
			}
		}
	}
	return nil
}
