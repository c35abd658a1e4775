package sls

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"

	"k8s-pillar-ls/analysis/internal/jinja"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/yamldoc"
)

// A target is one entry of the top file.
type target struct {
	key *yamldoc.Element
	// id is the key, with the environment after an @ where that is not the tree's own.
	id      string
	matcher matcher
	order   int
	// entries are the pillars that it names. computed holds a pattern for each name that depends on the machine.
	entries, computed []reclass.ClassEntry
	// isPartial is set when it may name pillars that cannot be read, and isUnsure when it may not be there as it reads.
	isPartial, isUnsure bool
	// elsewhere holds the names that it lists in another environment.
	elsewhere []string
}

// A top is what the top file says.
type top struct {
	targets []*target
	// optional holds the names that any target has with ignore_missing, which then holds wherever they stand.
	optional  map[string]bool
	problems  []reclass.Problem
	isPartial bool
}

func readTop(text model.Text) model.Reading {
	r := render(text, text.Settings.Root, nil)
	t := &top{problems: r.problems, isPartial: r.isPartial, optional: map[string]bool{}}
	own := ownEnvironment(r.doc.Root, text.Settings.Root)
	var entries []reclass.ClassEntry
	for environment, targets := range r.doc.Root.Pairs() {
		switch {
		case environment.Text == IncludeKey:
			t.isPartial = true
		case targets.Target().Kind != yamldoc.Map && !r.isUnsure(targets):
			t.refuse(environment, "an environment must be a mapping of targets")
		}
		for key, list := range targets.Pairs() {
			one := t.readTarget(r, key, list.Target())
			if environment != own {
				// Its pillars are below another root.
				for _, entry := range one.entries {
					one.elsewhere = append(one.elsewhere, entry.Name)
				}
				one.id, one.isPartial, one.entries, one.computed = key.Text+"@"+environment.Text, true, nil, nil
			}
			t.targets = append(t.targets, one)
			entries = append(entries, one.entries...)
		}
	}
	slices.SortStableFunc(t.targets, func(a, b *target) int { return a.order - b.order })
	file := reclass.PlainFile{Doc: r.doc, Includes: entries, Problems: t.problems, IsPartial: t.isPartial, HasNoValues: true}
	return model.Reading{
		Doc: r.doc, Entity: reclass.CompilePlain(text.Name, file), Options: reclass.PillarOptions,
		IsTemplate: r.isTemplate, Skipped: r.skipped, Unsettled: r.unsettledLines, Detail: t,
	}
}

// ownEnvironment returns the key of the one that this tree is the root of: that of its name, or base, or the first.
func ownEnvironment(top *yamldoc.Element, root string) *yamldoc.Element {
	own := cmp.Or(top.Pair(filepath.Base(root)).Key, top.Pair("base").Key)
	for key := range top.Pairs() {
		if own == nil && key.Text != IncludeKey {
			own = key
		}
	}
	return own
}

func (t *top) refuse(key *yamldoc.Element, message string) {
	t.problems = append(t.problems, reclass.Problem{Kind: reclass.InvalidClass, Span: key.Span(), Message: message})
}

func (t *top) readTarget(r *rendering, key, list *yamldoc.Element) *target {
	one := &target{key: key, id: key.Text, isUnsure: r.isUnsure(key)}
	if list.Kind != yamldoc.List {
		one.isPartial = true
		if !r.isUnsure(list) && !r.isTemplate {
			t.refuse(key, "a target must have a list of pillars")
		}
	}
	kind, ignoresMissing := "compound", false
	for item := range list.Items() {
		item = item.Target()
		if match := item.Get("match"); match != nil {
			kind = match.Text
		}
		if order := item.Get("order"); order != nil {
			one.order, _ = strconv.Atoi(order.Text) // for Salt too, anything else is 0
		}
		if ignores := item.Get("ignore_missing"); ignores != nil && ignores.Text == "True" {
			ignoresMissing = true
		}
		entry := reclass.ClassEntry{Name: asPattern(item.Text), Element: item, Terms: new(reclass.Terms)}
		switch {
		case item.Kind != yamldoc.String:
		case jinja.HasPlaceholder(item.Text):
			one.isPartial, entry.Terms.IsOptional = true, true
			one.computed = append(one.computed, entry)
		default:
			entry.Terms.IsDoubtful = r.doubtful[item] && !r.doubtful[key]
			one.entries = append(one.entries, entry)
		}
	}
	for _, entry := range one.entries {
		entry.Terms.IsOptional = ignoresMissing
		t.optional[entry.Name] = t.optional[entry.Name] || ignoresMissing
	}
	one.matcher = parseMatcher(kind, key.Text)
	return one
}
