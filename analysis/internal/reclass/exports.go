package reclass

import (
	"cmp"
	"fmt"
	"slices"

	"k8s-pillar-ls/analysis/internal/yamldoc"
)

func (p *Pillar) clashingExports() map[string]ProblemKind {
	clashes := map[string]ProblemKind{}
	for _, export := range p.exports.items {
		from := len(p.Problems)
		// A fault is reported once, so an export that fails may owe that to an earlier one.
		if frozen := p.live.freeze(export, 0); withoutFailures(frozen) != frozen {
			from = 0
		}
		for _, problem := range p.Problems[from:] {
			if problem.Kind != UnresolvedReference && problem.Kind != KeyOrder {
				clashes[export.name] = problem.Kind
			}
		}
	}
	return clashes
}

// freeze evaluates all of t, so that it means the same on any node.
func (e *evaluator) freeze(t *term, depth int) *term {
	if depth == 0 {
		e.copied = 0
	}
	if t.flags&dynamic == 0 {
		e.copied += t.units()
		return t
	}
	frozen := *e.force(t)
	if frozen.flags&dynamic == 0 {
		e.copied += frozen.units()
	} else {
		e.copied++
	}
	if e.copied > MaxExpansion {
		e.exceed(t, expansionMessage)
	}
	e.heedCancellation(1)
	if depth > maxRevealDepth || e.overLimit {
		frozen = *failed
	}
	if frozen.flags&dynamic != 0 {
		frozen.items = slices.Clone(frozen.items)
		for i, item := range frozen.items {
			frozen.items[i] = e.freeze(item, depth+1)
		}
		frozen.seal()
	}
	frozen.name, frozen.hash = t.name, t.hash
	frozen.flags = frozen.flags&^(typedKey|marks) | t.flags&typedKey
	if !frozen.kind.isContainer() && e.valueOf(t).IsSecret() {
		frozen.flags |= sensitive
	}
	return &frozen
}

// An answer is the result of a query, or the other node's fault that stops it.
type answer struct {
	value  *term
	kind   ProblemKind
	reason string
}

func (a answer) footprint() int {
	if a.value == nil {
		return len(a.reason)
	}
	return (termBytes + pointerBytes) * len(a.value.items)
}

func (e *evaluator) answer(t *term, missing *[]Problem) *term {
	if e.withoutQueries || e.resolver == nil {
		return failed
	}
	e.UsesInventory = true
	q := t.more.query
	operands, own := make([]*term, len(q.tests)), ""
	for i, test := range q.tests {
		operands[i] = test.constant
		if test.self == nil {
			continue
		}
		self := referenceTo(test.self)
		self.Element = t.element
		if len(test.self) > 0 {
			operands[i] = e.freeze(e.follow(self, false, missing), 0)
		}
		if operands[i] == nil || operands[i].kind == Null {
			e.report(Problem{Kind: ReferenceSyntax, Span: t.element.Span(), Message: "the self: value of this query is null, which reclass cannot compare"})
			return failed
		}
		if operands[i].kind.IsUnsure() {
			return operands[i]
		}
		own += fmt.Sprintf("%d%q", operands[i].kind, operands[i].text)
	}

	type question struct {
		query            *query
		environment, own string
	}
	key := question{q, e.environment, own}
	cached, ok := e.resolver.answers.Load(key)
	if !ok {
		gathered := e.resolver.gathered(e.ctx)
		switch {
		case gathered == nil:
			e.overLimit = true
			return failed
		case gathered.overLimit:
			e.exceed(t, exportsMessage)
			return failed
		}
		fresh := e.ask(t, operands, gathered.exporters)
		cached = fresh
		// The key tells only scalars apart.
		if slices.ContainsFunc(operands, func(operand *term) bool { return operand.kind.isContainer() }) {
			e.made += fresh.footprint()
		} else if _, known := e.resolver.answers.LoadOrStore(key, fresh); !known {
			e.resolver.sharedFootprint.Add(int64(len(own) + fresh.footprint()))
		}
	}
	result := cached.(answer)
	if result.value == nil {
		e.report(Problem{Kind: result.kind, Span: t.element.Span(), Message: result.reason, HeldBack: true})
		return failed
	}
	return result.value
}

func (e *evaluator) ask(t *term, operands []*term, exporters []exporter) answer {
	q := t.more.query
	var items []*term
	for _, node := range exporters {
		if !q.allEnvironments && node.environment != e.environment {
			continue
		}
		if node.broken != nil {
			return answer{kind: node.broken.Kind, reason: fmt.Sprintf("this query needs node %s, where %s", node.name, node.broken.Message)}
		}
		var fault ProblemKind
		export := func(path []string) *term {
			value := node.exports
			for _, name := range path {
				if value != nil && value.kind != Failed {
					value = value.member(name)
				}
			}
			sound := withoutFailures(value)
			if len(path) > 0 && node.clashes[path[0]] != "" && (len(path) == 1 || sound != value) {
				fault = node.clashes[path[0]]
			} else if sound != value && !q.ignoreErrors {
				fault = cmp.Or(fault, UnresolvedReference)
			}
			return sound
		}

		passes := true
		for i, test := range q.tests {
			value := export(test.export)
			if holds := value != nil && pythonEqual(value, operands[i]) != test.negated; test.or {
				passes = passes || holds
			} else {
				passes = passes && holds
			}
		}
		var value *term
		if !q.listsNames {
			value = export(q.path)
		}
		switch {
		case fault != "":
			return answer{kind: fault, reason: fmt.Sprintf("this query needs an export of node %s that does not resolve", node.name)}
		case passes && q.listsNames:
			items = append(items, &term{kind: String, text: node.name, element: t.element})
		case passes && value != nil:
			items = append(items, spend(newMap("", value.named(node.name))).items[0])
		}
	}
	if q.listsNames {
		return answer{value: t.withItems(List, items)}
	}
	return answer{value: t.withItems(Map, items)}
}

// withoutFailures returns t less the members that did not resolve; it returns t itself when there are none.
func withoutFailures(t *term) *term {
	if t == nil || t.kind == Failed {
		return nil
	}
	var kept []*term
	for _, item := range t.items {
		item = withoutFailures(item)
		if item != nil {
			kept = append(kept, item)
		}
	}
	if slices.Equal(kept, t.items) {
		return t
	}
	return t.withItems(t.kind, kept)
}

// pythonEqual compares evaluated terms as Python's == does, for which 1, 1.0 and True are equal.
func pythonEqual(a, b *term) bool {
	first, aIsNumber := yamldoc.Number(yamldoc.Kind(a.kind), a.text)
	second, bIsNumber := yamldoc.Number(yamldoc.Kind(b.kind), b.text)
	switch {
	case aIsNumber && bIsNumber:
		return first.Cmp(second) == 0
	case a.kind != b.kind || len(a.items) != len(b.items):
		return false
	case a.kind == Map:
		return !slices.ContainsFunc(a.items, func(member *term) bool {
			other := b.namesake(member)
			return other == nil || !pythonEqual(member, other)
		})
	}
	return a.text == b.text && slices.EqualFunc(a.items, b.items, pythonEqual)
}
