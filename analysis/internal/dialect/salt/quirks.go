package salt

import (
	"fmt"
	"strings"

	"k8s-pillar-ls/analysis/internal/reclass"
)

// This file holds the places where the formula's templates write another value than an entry states.

// withoutUnicodeMarks is what the template does to a text parameter, to be rid of Python 2's u'…'.
func withoutUnicodeMarks(text string) string { return strings.ReplaceAll(text, "u'", "'") }

func (o *derivation) checkQuirks(entry reclass.Value) {
	for param := range entry.Get("params").Items() {
		o.checkUnicodeMarks(param)
	}
	for param := range entry.Get("repeat", "params").Items() {
		o.checkUnicodeMarks(param.Get("value"))
	}
	if own := entry.Get("parameters", Param); own.Exists() && (entry.Get("params").Len() > 0 || entry.Get("repeat", "params").Len() > 0) {
		o.warn(own, "replaces", fmt.Sprintf("this replaces all params of entry %s in the node's file", entry.Name()), "move these into params")
	}
	if own := entry.Get("parameters", kernelOf(entry.Get("kernel"))); own.Exists() && !own.Get("system", "name").Exists() {
		o.warn(own, "replaces", fmt.Sprintf("this replaces the name and domain that Salt writes under %s:system", own.Name()), "move it into a class")
	}
}

func (o *derivation) checkUnicodeMarks(value reclass.Value) {
	text := value.Text()
	// The template is right about a printed list or mapping.
	isPrinted := strings.HasPrefix(text, "[") || strings.HasPrefix(text, "{")
	if value.Kind() == reclass.String && !isPrinted && withoutUnicodeMarks(text) != text {
		o.warn(value.Origin(), "quote", "Salt drops each u before a single quote from this, so the node gets another value", "use double quotes inside it")
	}
}

// checkOverride looks at an entry that adds params to one copy of a repeated entry.
func (o *derivation) checkOverride(node *storageNode, entry reclass.Value) {
	if node.repeated.repetition == nil {
		return
	}
	for param := range entry.Get("params").Items() {
		switch counted := node.repeated.params.Get(param.Name()); {
		case counted.Exists():
			f := o.warn(param, "override", fmt.Sprintf("the repeat sets %s too and wins, so this has no effect", param.Name()), "take the node out of the repeat")
			relate(f, counted, "the repeat sets it here")
		case node.params.reach() > 1:
			message := fmt.Sprintf("the copies of a repeat share their params, so all %d nodes get this %s", node.params.reach(), param.Name())
			o.warn(param, "override", message, "set it in a class that only this node lists")
		}
	}
}
