package salt

import (
	"fmt"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/address"
	"k8s-pillar-ls/analysis/internal/finding"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/internal/suggest"
	"k8s-pillar-ls/internal/words"
)

// This file finds the entries of reclass:storage:node on which the formula fails, or from which it writes no node.

// report adds a finding. Its subject keeps it from passing for an older one at the same key in a baseline.
func (o *derivation) report(at reclass.Value, subject, message, remedy string) *finding.Finding {
	f := finding.New(InvalidNodeEntry, at.Written().Span(), message, remedy)
	f.Subject = subject
	if f.Span.File != nil {
		o.Findings = append(o.Findings, f)
	}
	return f
}

// warn is for what the formula accepts, though it cannot have been meant.
func (o *derivation) warn(at reclass.Value, subject, message, remedy string) *finding.Finding {
	f := o.report(at, subject, message, remedy)
	f.Severity = finding.Warning
	return f
}

func relate(f *finding.Finding, other reclass.Value, message string) {
	if span := other.Written().Span(); span.File != nil {
		f.Related = append(f.Related, finding.Related{Span: span, Message: message})
	}
}

// isOtherThan reports whether a value is known to be set, and of none of some kinds.
func isOtherThan(value reclass.Value, kinds ...reclass.Kind) bool {
	return value.Exists() && !value.Kind().IsUnsure() && !slices.Contains(kinds, value.Kind())
}

func hasAnyKey(mapping reclass.Value, keys ...string) bool {
	return mapping.Kind() == reclass.Map && slices.ContainsFunc(keys, func(key string) bool { return mapping.Get(key).Exists() })
}

func looksLikeNodeEntry(value reclass.Value) bool {
	return hasAnyKey(value, "classes", "params", "domain", "repeat")
}

func looksLikeRule(value reclass.Value) bool {
	return hasAnyKey(value, "expression", "node_class", "node_param", "cluster_param")
}

// checkStrays reports what stands right under storage, and belongs one level down.
func (o *derivation) checkStrays(storage reclass.Value) {
	for member := range storage.Items() {
		switch name := member.Name(); {
		case name == "node" || name == "class_mapping":
		case looksLikeNodeEntry(member):
			o.warn(member, "stray", fmt.Sprintf("entry %s is not under node, so Salt ignores it", name), "move it under reclass:storage:node")
		case looksLikeRule(member):
			o.warn(member, "stray", fmt.Sprintf("rule %s is not under class_mapping, so Salt ignores it", name), "move it under reclass:storage:class_mapping")
		}
	}
}

// checkNameless reports an entry without a name. Most are meant to add to an entry of a class that is not included.
func (o *derivation) checkNameless(entry, entries reclass.Value) {
	switch {
	case looksLikeRule(entry):
		o.warn(entry, "stray", fmt.Sprintf("%s is a rule among the node entries, so Salt ignores it", entry.Name()), "move it under class_mapping")
	case !looksLikeNodeEntry(entry) || entry.Pillar().IsPartial():
	case entry.Get("repeat").Exists():
		o.report(entry, "name", fmt.Sprintf("entry %s has a repeat and no name, so Salt generates no nodes", entry.Name()), remedyForNameless(entry, entries))
	default:
		o.warn(entry, "name", fmt.Sprintf("no class gives entry %s a name, so Salt ignores it", entry.Name()), remedyForNameless(entry, entries))
	}
}

func remedyForNameless(entry, entries reclass.Value) string {
	const mostCompared = 200
	if entries.Len() <= mostCompared {
		meant := suggest.Nearest(entry.Name(), entries.Names())
		if meant != "" && !words.AreNumberedAlike(meant, entry.Name()) && entries.Get(meant, "name").Exists() {
			return fmt.Sprintf("did you mean %s?", meant)
		}
	}
	return "include the class that defines it, give it a name and a domain, or remove it"
}

// checkRepeat reports what the template takes for granted in a repeated entry.
func (o *derivation) checkRepeat(entry reclass.Value) {
	repeat := entry.Get("repeat")
	switch params := repeat.Get("params"); {
	case !params.Exists() || isOtherThan(params, reclass.Map):
		o.report(repeat, "params", fmt.Sprintf("the repeat of entry %s has no mapping of params, so Salt generates no nodes", entry.Name()), "add params: {} to the repeat")
	case params.Len() > 0 && !entry.Get("params").Exists():
		o.report(entry, "params", fmt.Sprintf("entry %s has params only in its repeat, so Salt cannot write its nodes", entry.Name()), "add params: {} to the entry")
	}
	o.checkCounter(repeat)
	for param := range repeat.Get("params").Items() {
		if !param.Get("value").Exists() {
			o.report(param, "value", fmt.Sprintf("%s of a repeat has no value key, so Salt generates no nodes", param.Name()), "write it as {value: …}")
		}
		o.checkCounter(param)
	}
}

func (o *derivation) checkCounter(counter reclass.Value) {
	for _, key := range []string{"start", "digits"} {
		if value := counter.Get(key); isOtherThan(value, reclass.Int) {
			o.report(value.Origin(), key, fmt.Sprintf("%s of a repeat is %s, so Salt generates no nodes", key, value.Kind()), "write an integer without quotes or a leading zero")
		}
	}
}

// checkRepeatedAddresses looks at the first and the last copy, since the numbers only grow.
func (o *derivation) checkRepeatedAddresses(copies []instance) {
	if len(copies) == 0 {
		return
	}
	for param := range copies[0].params.Items() {
		value := param.Get("value")
		for _, one := range []instance{copies[0], copies[len(copies)-1]} {
			fault := address.Fault(param.Name(), one.valueOf(param))
			if fault != "" && strings.Contains(value.Text(), one.symbol) {
				message := fmt.Sprintf("the %s of copy %d is no address: %s", param.Name(), one.index+1, fault)
				o.warn(value, "", message, "change the start, the digits or the count, or use ip_ranges").Rule = InvalidAddress
				break
			}
		}
	}
}

// checkIsOneMachine reports an entry that was meant as a machine of its own, and has the name of an earlier one.
func (o *derivation) checkIsOneMachine(node *storageNode, entry reclass.Value) {
	const mostCompared = 8
	for _, earlier := range node.entries[:min(len(node.entries), mostCompared)] {
		if earlier.Identity() == entry.Identity() || !areTwoMachines(earlier, entry) || !o.isFirstTime("machines", entry) {
			continue
		}
		message := fmt.Sprintf("entries %s and %s have one name, so Salt merges them into one node", earlier.Name(), entry.Name())
		f := o.warn(entry.Get("name").Origin(), entry.Name(), message, "give each its own name")
		f.Rule = string(reclass.DuplicateNode)
		relate(f, earlier.Get("name"), "the other entry")
	}
}

// areTwoMachines is false for two roles that share a machine on purpose, and for an entry that only adds to another.
func areTwoMachines(a, b reclass.Value) bool {
	isFull := func(entry reclass.Value) bool { return entry.Get("domain").Exists() && entry.Get("classes").Exists() }
	differ := func(path ...string) bool {
		x, y := a.Get(path...), b.Get(path...)
		return x.Kind().IsScalar() && y.Kind().IsScalar() && x.Text() != y.Text()
	}
	if !isFull(a) || !isFull(b) {
		return false
	}
	return words.AreNumberedAlike(a.Name(), b.Name()) || differ("domain") || differ("params", "single_address") || differ("params", "deploy_address")
}

// isFirstTime keeps a check from reporting an entry once for each of its copies.
func (o *derivation) isFirstTime(check string, entry reclass.Value) bool {
	key := [2]string{check, entry.Name()}
	if o.reported[key] {
		return false
	}
	o.reported[key] = true
	return true
}
