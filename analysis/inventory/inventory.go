// Package inventory works out the nodes that Salt would generate, as salt-formula-reclass does.
package inventory

import (
	"k8s-pillar-ls/analysis/finding"
	"k8s-pillar-ls/analysis/reclass"
	"k8s-pillar-ls/analysis/source"
)

// Origin says how a node comes to be.
type Origin string

// The origins of real nodes.
const (
	File    Origin = "file"
	Master  Origin = "master"
	Storage Origin = "storage"
	// Mapping is a stand-in for the machines that take a role when they register.
	Mapping Origin = "mapping"
)

// Param is the key under which the models keep their parameters.
const Param = "_param"

// A Spec is a node that has no file.
type Spec struct {
	Name   string
	Origin Origin
	// Place is the entry that makes the node, and Entry its path.
	Place source.Span
	Entry string
	// Domain is the value that gives the node its domain, if there is one.
	Domain reclass.Value
	// Build makes the node's entity.
	Build func() *reclass.Entity
}

// An Offspring is what one Salt master generates.
type Offspring struct {
	Specs []Spec
	// Late holds the cluster_param values, which registering machines write to overrides.yml. It may be nil.
	Late     *reclass.Entity
	Findings []*finding.Finding
	// Underived counts the entries whose name does not resolve.
	Underived int

	// repeatedBytes is the size of the copies that the repeated entries have made so far.
	repeatedBytes int
}

// Derive reads reclass:storage on a node. It returns nil for a node that is no Salt master.
func Derive(master *reclass.Pillar, cluster string) *Offspring {
	storage := master.Get("reclass", "storage")
	if enabled := storage.Get("enabled"); storage.Kind() != reclass.Map || enabled.Kind().IsScalar() && !enabled.IsTrue() {
		return nil
	}
	offspring := &Offspring{Late: clusterParams(master)}
	offspring.addStorageNodes(storage)
	offspring.addStandIns(master, cluster)
	return offspring
}

func setSystem(b *reclass.Builder, kernel, key string, value reclass.Value, fallback string) {
	path := []string{kernel, "system", key}
	if value.Exists() {
		setRetyped(b, path, value)
	} else {
		b.SetText(path, reclass.String, fallback, reclass.Value{})
	}
}

// setRetyped sets a parameter as the formula's template does: printed by Python, then read again as YAML.
func setRetyped(b *reclass.Builder, path []string, value reclass.Value) {
	b.Need(value)
	if value.Kind().IsUnsure() {
		b.SetText(path, value.Kind(), value.Text(), value)
	} else {
		b.SetYAML(path, value.String(), value)
	}
}

func addClass(b *reclass.Builder, name string, item reclass.Value) {
	b.Need(item)
	if item.Kind().IsUnsure() || item.Written().Value == nil {
		b.MarkPartial()
	} else {
		b.AddClass(name, item.Written().Value)
	}
}
