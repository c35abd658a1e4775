package reclass

import "fmt"

// A fold merges the layers of one key, oldest first.
type fold struct {
	*evaluator
	// value is the result so far. While mappings or lists are being gathered in run, it is the first of them.
	value *term
	run   []*term
	// source is the layer that last contributed, and constant the one that locked the key.
	source, constant *term
	// copies is set when a reference has brought in a mapping that has layers of its own.
	copies bool
}

func (e *evaluator) fold(stack *term) *term {
	f := fold{evaluator: e, value: null}
	var overridden []Problem
	for i, layer := range stack.items {
		value, missing := e.layer(layer)
		if len(missing) > 0 {
			if !e.Options.ignoreOverwrittenMissing || f.value.kind.isContainer() || i == len(stack.items)-1 {
				for _, problem := range missing {
					e.report(problem)
				}
			} else {
				value, overridden = null, missing
			}
		}
		switch {
		case f.constant == nil:
			f.add(layer, value)
		case e.Options.strictConstants:
			f.fail(ConstantChanged, layer, f.constant, "made constant here",
				fmt.Sprintf("%s is constant (%s), so a later class cannot set it, even to the same value", layer.name, e.Options.ConstantPrefix))
			return failed
		}
		if f.constant == nil && layer.flags&markConstant != 0 {
			f.constant = layer
		}
	}
	result := f.finish()
	if result.kind.isContainer() && len(overridden) > 0 {
		// reclass excuses a missing reference only when a scalar overrides it.
		for _, problem := range overridden {
			e.report(problem)
		}
		if !overridden[0].HeldBack {
			return failed
		}
	}
	return result
}

func (f *fold) add(layer, value *term) {
	if value.kind == Map && layer.kind.isPending() {
		f.copies = f.copies || value.flags&layered != 0
		if value.flags&layered != 0 && !f.affordCopy(value, layer) {
			value = failed
		}
		value = spend(value)
	}
	old, options := f.value.kind, f.Options
	switch {
	case old == Null || layer.flags&markOverride != 0 || old.IsScalar() && value.kind.IsScalar():
	case value.kind.IsUnsure() || old.IsUnsure() && value.kind.IsScalar():
	case old.IsUnsure():
		// The container may be all of the value or only a part.
		return
	case old == value.kind:
		f.run, f.source = append(f.run, value), layer
		return
	case old.IsScalar() && value.kind == List && options.allowListOverScalar:
		f.run, f.source = []*term{value.withItems(List, []*term{f.value}), value}, layer
		f.value = f.run[0]
		return
	case old.IsScalar() && value.kind == Map && options.allowDictOverScalar:
	case value.kind == Null && options.allowNoneOverride:
	case value.kind.IsScalar() && (old == Map && options.allowScalarOverDict || old == List && options.allowScalarOverList):
	default:
		f.conflict(layer, value)
		value = failed
	}
	f.value, f.source, f.run = value, layer, nil
	if value.kind.isContainer() {
		f.run = []*term{value}
	}
}

func (f *fold) conflict(layer, value *term) {
	message := fmt.Sprintf("%s is %s here but %s in an earlier class, and reclass cannot merge the two", layer.name, value.kind, f.value.kind)
	if value.kind == Null {
		message = fmt.Sprintf("%s is empty here, which is null, and reclass cannot merge null over %s; remove the key, or", layer.name, f.value.kind)
	} else {
		message += ";"
	}
	message += fmt.Sprintf(" write %s%s to replace it", f.Options.OverridePrefix, layer.name)
	f.fail(MergeConflict, layer, f.source, fmt.Sprintf("it is %s here", f.value.kind), message)
}

func (f *fold) fail(kind ProblemKind, layer, earlier *term, note, message string) {
	problem := Problem{Kind: kind, Span: placeOf(layer), Message: message}
	if span := placeOf(earlier); problem.Span.File == nil {
		problem.Span = span
	} else if span.File != nil {
		problem.Related = []Related{{span, note}}
	}
	f.report(problem)
}

func (f *fold) finish() *term {
	if len(f.run) < 2 {
		return f.value
	}
	for _, container := range f.run {
		if !f.afford(len(container.items), f.source) || container.flags&raw != 0 && !f.affordCopy(container, f.source) {
			return failed
		}
	}
	if f.value.kind == List {
		list := appendLists(f.run)
		f.made += termBytes + pointerBytes*len(list.items)
		return list
	}
	for i, mapping := range f.run {
		f.run[i] = f.Options.normalize(mapping)
	}
	merged, made := mergeAndMeasure(f.run...)
	f.made += made
	if !f.afford(made/pointerBytes-len(merged.items), f.source) {
		return failed
	}
	if f.ordered && f.copies {
		f.noteSharedStacks(merged)
	}
	return merged
}
