package diff

import (
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/display"
	"k8s-pillar-ls/analysis/internal/kubernetes"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/secret"
	"k8s-pillar-ls/internal/words"
)

const widestValue = 120

// Words says what has changed, from what and to what, each on one line.
func (r *Result) Words(change Change) (what, before, after string) {
	switch change.Kind {
	case Classes, Applications:
		before = words.List(kubernetes.Without(change.OldNames, change.NewNames), 5)
		after = words.List(kubernetes.Without(change.NewNames, change.OldNames), 5)
		if before+after == "" {
			return "(order of " + string(change.Kind) + ")", "", ""
		}
		return "(" + string(change.Kind) + ")", before, after
	case Application:
		position := map[bool]string{true: "on", false: "off"}
		return "application " + change.Path[0], position[change.OldNames != nil], position[change.NewNames != nil]
	case CNIs:
		return r.spellPath(change.Path), kubernetes.Spell(change.OldNames), kubernetes.Spell(change.NewNames)
	case StateLines, FileLines:
		return lineWords(change)
	case Changed, Added, Removed:
		before, after = r.describeValues(change.Before, change.After, " (changed)")
		return r.spellPath(change.Path), before, after
	}
	return "(" + strings.ReplaceAll(string(change.Kind), "-", " ") + ")", change.OldFailure, change.NewFailure
}

// Data returns the same in full, as values that encode as JSON.
func (r *Result) Data(change Change) (path string, before, after any) {
	path = r.spellPath(change.Path)
	switch {
	case change.Kind == Classes || change.Kind == Applications:
		return string(change.Kind), change.OldNames, change.NewNames
	case change.Kind == Application:
		return path, change.OldNames != nil, change.NewNames != nil
	case change.Kind == CNIs:
		return path, kubernetes.Spell(change.OldNames), kubernetes.Spell(change.NewNames)
	case change.Kind == StateLines || change.Kind == FileLines:
		return change.Path[0], append([]string{}, change.OldLines...), append([]string{}, change.NewLines...)
	case r.isSecretChange(change.Before, change.After):
		return path, secret.Mask, secret.Mask
	case change.Before.Exists() || change.After.Exists():
		return path, display.Masked{Value: change.Before, Secrecy: r.Secrecy}, display.Masked{Value: change.After, Secrecy: r.Secrecy}
	}
	return path, textOrNil(change.OldFailure), textOrNil(change.NewFailure)
}

func textOrNil(text string) any {
	if text == "" {
		return nil
	}
	return text
}

func (r *Result) spellPath(path []string) string {
	names := make([]string, len(path))
	for i, name := range path {
		names[i] = r.Secrecy.Key(name)
	}
	return strings.Join(names, r.Delimiter)
}

// describeValues shows of two lists only the items that differ, and of two texts the part that does.
// remark follows the second where the two look the same.
func (r *Result) describeValues(before, after reclass.Value, remark string) (string, string) {
	if r.isSecretChange(before, after) {
		return secret.Mask, secret.Mask + remark
	}
	if before.Kind() == reclass.List && after.Kind() == reclass.List {
		old, current := slices.Collect(before.Items()), slices.Collect(after.Items())
		same := 0
		for ; len(old) > 0 && len(current) > 0 && reclass.Equal(old[0], current[0]); same++ {
			old, current = old[1:], current[1:]
		}
		ending := ""
		for len(old) > 0 && len(current) > 0 && reclass.Equal(old[len(old)-1], current[len(current)-1]) {
			old, current, ending = old[:len(old)-1], current[:len(current)-1], "…"
		}
		spell := func(items []reclass.Value) string {
			texts := slices.Repeat([]string{"…"}, min(same, 1))
			for _, item := range items[:min(len(items), 20)] {
				texts = append(texts, r.Secrecy.Inline(item, 2*widestValue))
			}
			return "[" + strings.Join(slices.DeleteFunc(append(texts, ending), func(text string) bool { return text == "" }), ", ") + "]"
		}
		was, is := spell(old), spell(current)
		if was == is {
			// What differs is hidden, or past the items that are shown.
			was = words.Shorten(was, widestValue)
			return was, was + remark
		}
		return fromFirstDifference(was, is)
	}
	var texts [2]string
	for i, value := range []reclass.Value{before, after} {
		if value.Exists() {
			texts[i] = r.Secrecy.Inline(value, 1<<16)
		}
	}
	if texts[0] == texts[1] && strings.Contains(texts[0], secret.Mask) {
		return texts[0], texts[0] + remark
	}
	return fromFirstDifference(texts[0], texts[1])
}

// isSecretChange hides both sides when either is secret, since one may well be the other without its reference.
func (r *Result) isSecretChange(before, after reclass.Value) bool {
	return before.Exists() && after.Exists() && (r.Secrecy.IsSecret(before) || r.Secrecy.IsSecret(after))
}

func fromFirstDifference(before, after string) (string, string) {
	old, current := []rune(before), []rune(after)
	same := 0
	for same < len(old) && same < len(current) && old[same] == current[same] {
		same++
	}
	if skip := same - widestValue/4; same > widestValue/2 && max(len(old), len(current)) > widestValue {
		before, after = "…"+string(old[skip:]), "…"+string(current[skip:])
	}
	return words.Shorten(before, widestValue), words.Shorten(after, widestValue)
}
