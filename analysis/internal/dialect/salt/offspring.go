package salt

import (
	"slices"
	"sync"

	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/source"
)

// The origins of the nodes that Salt generates.
const (
	Master  model.Origin = "master"
	Storage model.Origin = "storage"
	// Mapping is a stand-in for the machines that take a role when they register.
	Mapping model.Origin = "mapping"
)

const (
	// InvalidNodeEntry is the rule for what keeps Salt from generating a node as it is meant.
	InvalidNodeEntry = "invalid-node-entry"
	// InvalidAddress is the rule for text that is meant as an address, and is none.
	InvalidAddress = "invalid-address"
)

// A derivation works out what one Salt master generates, as salt-formula-reclass does.
type derivation struct {
	model.Offspring
	// repeatedBytes is the size of the copies that the repeated entries have made so far.
	repeatedBytes int
	// reported holds pairs of a check and an entry.
	reported map[[2]string]bool
}

var (
	storagePath = []string{"reclass", "storage"}
	domainPath  = []string{Param, "cluster_domain"}
	clusterPath = []string{Param, "cluster_name"}
)

// derive reads reclass:storage on a node. It returns nil for a node that is no Salt master.
func derive(master *reclass.Pillar, cluster string) *model.Offspring {
	storage := master.Get(storagePath...)
	if enabled := storage.Get("enabled"); storage.Kind() != reclass.Map || enabled.Kind().IsScalar() && !enabled.IsTrue() {
		return nil
	}
	o := &derivation{reported: map[[2]string]bool{}}
	o.Late = clusterParams(master)
	o.Yields = borrows(master, cluster)
	o.checkStrays(storage)
	o.addStorageNodes(storage)
	o.addStandIns(master, cluster)
	o.WrittenIn = sync.OnceValue(func() map[*source.File]bool {
		files := map[*source.File]bool{master.Input.Entity.File: true}
		addFilesOf(storage, files)
		addFilesOf(master.Get(domainPath...), files)
		for _, spec := range o.Specs {
			files[spec.Place.File] = true
		}
		return files
	})
	return &o.Offspring
}

func addFilesOf(value reclass.Value, files map[*source.File]bool) {
	files[value.Written().KeySpan().File] = true
	for item := range value.Items() {
		addFilesOf(item, files)
	}
}

// derivesAlike reports whether a revision of a node generates what the node did, from the same lines.
func derivesAlike(earlier *model.Node, delta *model.Delta) bool {
	if slices.ContainsFunc([][]string{storagePath, domainPath, clusterPath}, delta.Paths.Overlaps) {
		return false
	}
	if earlier.Offspring == nil {
		return earlier.Pillar.Input.Late == nil
	}
	return !delta.OutdatesAny(earlier.Offspring.WrittenIn()) && !slices.ContainsFunc(earlier.Offspring.Findings, delta.OutdatesFinding)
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
