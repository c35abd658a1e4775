package source

import (
	"fmt"
	"strings"
)

// GitPatch is Unified in git's own form, which can also say that a file moves. from and to are its two names.
func (r Rewrite) GitPatch(from, to string, mayShow func(line Span) bool) (patch string, hasContext bool) {
	patch = fmt.Sprintf("diff --git a/%s b/%s\n", from, to)
	if from != to {
		patch += fmt.Sprintf("rename from %s\nrename to %s\n", from, to)
	}
	if len(r.Edits) == 0 {
		return patch, true
	}
	unified, hasContext := r.Unified(from, mayShow)
	return patch + strings.Replace(unified, "\n+++ b/"+from, "\n+++ b/"+to, 1), hasContext
}
