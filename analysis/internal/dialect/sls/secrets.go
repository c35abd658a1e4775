package sls

import (
	"regexp"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/jinja"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/secret"
	"k8s-pillar-ls/analysis/internal/yamldoc"
)

// printedSecrets says which of the texts that a template prints are secret, whatever key they end up under.
type printedSecrets struct {
	// areAll is set if a file that is secret as a whole has had a part in the output.
	areAll bool
	texts  map[string]bool
	// seen holds the containers that have been searched.
	seen map[searched]bool
}

type searched struct {
	container any
	isSecret  bool
}

var (
	setTag    = regexp.MustCompile(`^\W*set\s`)
	importTag = regexp.MustCompile(`^\W*import_(?:text|yaml|json)\s`)
)

// secretsOf takes what the variables of a render hold under the name of a secret.
func secretsOf(result *jinja.Result) printedSecrets {
	s := printedSecrets{areAll: result.IsSecret, texts: map[string]bool{}, seen: map[searched]bool{}}
	for _, variable := range result.Variables {
		// A text that is made from a secret is one, and so is all of a file that is named as one.
		tag := variable.Tag.Text()
		isDerived := variable.Value.Kind() == jinja.String && setTag.MatchString(tag) || importTag.MatchString(tag)
		s.addValue(variable.Name, variable.Value, isDerived && secret.IsNamedIn(tag))
	}
	return s
}

func (s printedSecrets) addValue(name string, value jinja.Value, isUnderSecret bool) {
	isSecret := isUnderSecret || secret.IsEntry(name, secret.Placeholder)
	switch items := value.Items(); {
	case value.Kind() == jinja.String || value.Kind() == jinja.Int:
		if isUnderSecret || secret.IsEntry(name, value.String()) {
			s.texts[strings.TrimSpace(value.String())] = true
		}
		if secret.IsContent(value.String()) {
			for _, password := range secret.Embedded(value.String()) {
				s.texts[password] = true
			}
		}
	case value.Kind() == jinja.Map && s.isNew(value.Dict(), isSecret):
		for _, entry := range value.Dict().Entries() {
			s.addValue(entry.Key.Text, entry.Value, isSecret)
		}
	case len(items) > 0 && s.isNew(&items[0], isSecret):
		for _, item := range items {
			s.addValue(name, item, isUnderSecret)
		}
	}
}

func (s printedSecrets) isNew(container any, isSecret bool) bool {
	key := searched{container, isSecret}
	wasSeen := s.seen[key]
	s.seen[key] = true
	return !wasSeen
}

// addFrom takes what is printed as the whole value of a secret's key.
func (s printedSecrets) addFrom(flat *output, root *yamldoc.Element) {
	root.Walk(func(steps []yamldoc.Step) {
		last := steps[len(steps)-1]
		if len(steps) < 2 || !last.Value.IsScalar() || !reclass.IsSecretStep(steps[len(steps)-2].Value, last) {
			return
		}
		if len(flat.printedIn(last.Value)) > 0 {
			s.texts[last.Value.Text] = true
		}
	})
}

// areIn goes by the texts that were printed into a value, and by the words of the tags that printed them.
func (s printedSecrets) areIn(flat *output, value *yamldoc.Element) bool {
	printed := flat.printedIn(value)
	namesSecret := func(part segment) bool { return secret.IsMentioned(part.printer) }
	// The text of a set block counts as the template's own, wherever it is printed.
	return len(printed) > 0 && s.areAll || slices.ContainsFunc(printed, namesSecret) || s.holdOneOf(value.Text)
}

func (s printedSecrets) holdOneOf(text string) bool {
	// A shorter one is part of many a harmless text.
	const shortestPart = 4
	lower := strings.ToLower(text)
	for known := range s.texts {
		if known == text && text != "" || len(known) >= shortestPart && strings.Contains(lower, strings.ToLower(known)) {
			return true
		}
	}
	return false
}

// printedIn returns the parts of a value that a tag has printed.
func (o *output) printedIn(value *yamldoc.Element) []segment {
	parts := slices.Clone(o.between(value.Span().Start, value.Span().End))
	return slices.DeleteFunc(parts, func(part segment) bool { return part.printer == "" })
}
