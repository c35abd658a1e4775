package ide

import (
	"context"
	"slices"
	"strconv"

	"k8s-pillar-ls/analysis/internal/dialect/salt"
	"k8s-pillar-ls/analysis/internal/display"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/analysis/internal/yamldoc"
)

// This file has what the actions share that write into the open file.

// proveText proves the edit that gives the open file the editor's text.
func (v *View) proveText(ctx context.Context, editor *yamldoc.Editor, allow func(model.NodePair) model.Allowance) (*Edit, error) {
	if editor.Err != nil {
		return nil, editor.Err
	}
	trial, err := v.Rehearse(ctx, source.Replacement(v.Open.Source(), editor.Doc.File.Text).Edits)
	if err != nil {
		return nil, err
	}
	return editOf(trial.Prove(ctx, allow))
}

// addScalar writes a scalar at a path below parameters.
func addScalar(editor *yamldoc.Editor, path []string, value *yamldoc.Element) {
	if path[0] == salt.Param {
		putParamFirst(editor)
	}
	keys := slices.Concat([]string{"parameters"}, path)
	parent, key := keys[:len(keys)-1], keys[len(keys)-1]
	editor.Add(parent, string(display.AppendString(nil, key)), spell(value, isInBraces(editor.Doc, parent)))
}

// putParamFirst adds the mapping of parameters where classes usually have it, if there is none.
func putParamFirst(editor *yamldoc.Editor) {
	root := editor.Doc.Root
	holder := yamldoc.Holder{Parent: root, Pair: root.Pair("parameters")}
	if root.Get("parameters", salt.Param) != nil {
		return
	}
	for key, value := range holder.Mapping().Written() {
		editor.Apply(holder.Insert(yamldoc.NewSnippet(salt.Param, "{}"), yamldoc.Pair{Key: key, Value: value})...)
		return
	}
}

// isInBraces reports whether a new entry at a path would stand inside { }.
func isInBraces(doc *yamldoc.Doc, path []string) bool {
	for depth := range len(path) + 1 {
		if mapping := doc.Root.Get(path[:depth]...); mapping.PairCount() > 0 && mapping.Style == yamldoc.Flow {
			return true
		}
	}
	return false
}

// spell returns a scalar on one line, as its author wrote it where that is possible.
func spell(scalar *yamldoc.Element, inBraces bool) string {
	written := scalar.Span()
	isQuoted := scalar.Style == yamldoc.SingleQuoted || scalar.Style == yamldoc.DoubleQuoted
	switch {
	case scalar.Kind == yamldoc.Null:
		return "null"
	case scalar.Kind != yamldoc.String || isQuoted && written.End <= written.File.LineAt(written.Start).End:
		return written.Text()
	case inBraces && !yamldoc.IsWord(scalar.Text):
		return strconv.Quote(scalar.Text)
	}
	return string(display.AppendString(nil, scalar.Text))
}
