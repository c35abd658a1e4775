package reclass

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/secret"
)

// maxClassName bounds the bytes of a class name that references compute, and of each path on the way to it.
const maxClassName = 1000

// computeName expands the references in a class entry. They see only what is merged so far, unresolved: first what
// the earlier entries of the same list brought in, then what the node has finished. In the two forks they see all of it.
func (w *classWalk) computeName(from *Entity, entry ClassEntry, listStart int) (name string, isSecret, ok bool) {
	scopes := [][]*term{parametersOf(w.order[listStart:]), nil}
	if !w.inMapped {
		scopes[1] = append(parametersOf(w.order[:w.finished]), w.automatic...)
		if from == nil {
			scopes[0] = scopes[1]
		}
	}
	var draft *evaluator
	if w.resolver.Options.Engine != Standard {
		draft, scopes = w.draft(), scopes[:1]
	}
	var problem *Problem
	for _, scope := range scopes {
		expansion := nameExpansion{Options: w.resolver.Options, scope: scope, draft: draft}
		name = expansion.parts(entry.template.parts)
		problem, isSecret = expansion.problem, expansion.usedSecret
		if problem == nil || problem.Kind != UnresolvedReference {
			break
		}
	}
	if problem == nil {
		return name, isSecret, true
	}
	if ignored, _ := w.resolver.Options.IgnoresMissing(name); problem.Kind != ClassNotFound || !ignored {
		if entry.Element != nil {
			problem.Span = problem.Reference.Span()
		}
		problem.HeldBack = w.partial
		w.fail(from, entry, *problem)
	}
	return "", false, false
}

// draft returns an evaluator for all that is merged so far.
func (w *classWalk) draft() *evaluator {
	layers := parametersOf(w.order)
	if !w.inMapped {
		layers = slices.Insert(layers, w.mapped, w.automatic...)
	}
	root := mergeMaps(append(layers, emptyMap)...)
	return &evaluator{Pillar: &Pillar{Input: w.input, Options: w.resolver.Options, lineage: new(lineage), root: root}, results: resultTable{}, withoutQueries: true}
}

func parametersOf(includes []Include) []*term {
	layers := make([]*term, len(includes))
	for i, include := range includes {
		layers[i] = include.Class.parameters
	}
	return layers
}

type nameExpansion struct {
	*Options
	scope []*term
	// draft stands in for scope in the two forks.
	draft      *evaluator
	problem    *Problem
	usedSecret bool
}

func (x *nameExpansion) parts(parts []part) string {
	var name strings.Builder
	for _, part := range parts {
		name.WriteString(part.text)
		if part.reference == nil {
			continue
		}
		text := x.reference(part.reference)
		if name.Len()+len(text) > maxClassName {
			message := fmt.Sprintf("references expand this class name past the limit of %d bytes", maxClassName)
			x.problem = cmp.Or(x.problem, &Problem{Kind: LimitExceeded, Reference: part.reference, Message: message})
			return secret.Mask
		}
		name.WriteString(text)
	}
	return name.String()
}

func (x *nameExpansion) reference(reference *Reference) string {
	path, fallback := reference.Path, reference.fallback
	if path == nil {
		path, fallback = x.splitDefault(x.parts(reference.parts), reference)
	}
	shown := x.JoinPath(path)
	if x.usedSecret {
		shown = x.SpellWritten(reference)
	}
	fail := func(kind ProblemKind, reason string, settings []*term) string {
		if x.problem == nil || kind == UnresolvedReference && x.problem.Kind != kind {
			x.problem = &Problem{Kind: kind, Reference: reference, Message: shown + " " + reason}
			for _, setting := range settings {
				if setting.key != nil {
					x.problem.Related = append(x.problem.Related, Related{setting.key.Span(), "set here"})
				}
			}
		}
		return secret.Mask
	}
	settings := x.settings(path)
	if len(settings) == 0 && fallback != nil {
		settings = []*term{fallback}
	}
	switch {
	case len(settings) == 0:
		return fail(UnresolvedReference, "is not set before this class name; a class name sees only the classes listed before it", nil)
	case len(settings) > 1 || settings[0].kind == kindStack:
		return fail(ClassNotFound, "is set more than once, and reclass can put only a value that is set once into a class name", settings)
	case !settings[0].kind.IsScalar():
		return fail(ClassNotFound, "is no literal value, and reclass can put only a literal into a class name", settings)
	default:
		x.usedSecret = x.usedSecret || settings[0].flags&sensitive != 0 || secret.IsContent(settings[0].text)
		return x.spellScalar(settings[0])
	}
}

// settings returns what each layer states at path, provided that the way there is plain mappings in all of them.
func (x *nameExpansion) settings(path []string) []*term {
	if x.draft != nil {
		return x.settingInDraft(path)
	}
	found := x.scope
	for _, name := range path {
		var members []*term
		for _, parent := range found {
			if parent.kind != Map || parent.flags&marks != 0 {
				return nil
			}
			if member := parent.member(name); member != nil {
				members = append(members, member)
			}
		}
		found = members
	}
	return found
}

// settingInDraft returns the value at a path, if there is one. Only reclass-rs follows the references in it.
func (x *nameExpansion) settingInDraft(path []string) []*term {
	setting := x.draft.find(x.draft.root, path, nil).term
	switch {
	case setting == nil:
		return nil
	case x.Engine == Fork && lastWord(setting).kind == kindTemplate:
		return []*term{lastWord(setting)}
	}
	x.usedSecret = x.usedSecret || x.draft.valueOf(setting).IsSecret()
	return []*term{x.draft.force(setting)}
}
