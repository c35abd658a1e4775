package reclass

// Most templates of a node only copy plain values, and nothing refers to them. To know that such a one is sound is
// enough for a check, so its text is not built until someone asks.

// skimmed is the result of a template that is known to give a scalar without any problem.
var skimmed = newScalar(String, "")

// longestSkimmed keeps what a skim does not count towards the limits small.
const longestSkimmed = 200

// settle is force for a caller that does not need the value.
func (e *evaluator) settle(t *term) {
	switch {
	case e.result(t) != nil:
	case t.kind == kindTemplate && t.more.query == nil && e.copiesPlainValues(t.more.parts):
		e.results[t] = skimmed
	default:
		e.force(t)
	}
}

func (e *evaluator) copiesPlainValues(parts []part) bool {
	length := 0
	for i := range parts {
		if parts[i].reference == nil {
			continue
		}
		value := e.knownValue(parts[i].reference)
		// In a longer text, any other scalar may be respelled.
		if value == nil || value.kind != String && (len(parts) > 1 || !value.kind.IsScalar()) {
			return false
		}
		length += len(value.text)
	}
	return length <= longestSkimmed
}

// knownValue returns what a reference leads to, or nil if it takes any evaluation to tell.
func (e *evaluator) knownValue(reference *Reference) *term {
	if reference.Path == nil || len(reference.Path) > len(reference.hashes) {
		return nil
	}
	t := e.root
	for i := 0; i < len(reference.Path) && t != nil; i++ {
		t = t.hashedMember(reference.hashes[i], reference.Path[i])
	}
	if t != nil && t.kind.isPending() {
		t = e.result(t)
	}
	if t == skimmed || t == inProgress {
		return nil
	}
	return t
}
