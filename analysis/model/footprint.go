package model

import (
	"fmt"
	"sync"
	"sync/atomic"

	"k8s-pillar-ls/analysis/finding"
	"k8s-pillar-ls/analysis/reclass"
	"k8s-pillar-ls/analysis/source"
)

// Which file or node takes a model past its limit depends on the order of work, but whether one does, does not.
// So a model past the limit is refused as a whole, and nothing that was read of it is reported.

// A TooLargeError says that a model is past the limit on memory.
type TooLargeError struct {
	// Finding is at the start of the model's first file.
	Finding *finding.Finding
}

// Error implements error.
func (e *TooLargeError) Error() string {
	return fmt.Sprintf("%s [%s]", e.Finding.Text(), e.Finding.Rule)
}

// About how many bytes each of these takes.
const (
	fileBytes  = 800
	valueBytes = 130
	nodeBytes  = 800
	specBytes  = 500
)

// A footprint adds up the memory of the files that one version of a model has read or inherited.
type footprint struct {
	start sync.Once
	// counted is by position.
	counted []atomic.Bool
	files   atomic.Int64
	// tooLarge is set once the files are past the limit, alone or with the nodes.
	tooLarge atomic.Bool
}

// Read returns a file's content, and counts it towards the limit on memory. It returns nil once the model is past that.
func (m *Model) Read(file *File) *Content { return m.read(m.tree.byPath[file.Path]) }

func (m *Model) read(slot int32) *Content {
	f := &m.footprint
	if f.tooLarge.Load() {
		return nil
	}
	f.start.Do(func() { f.counted = make([]atomic.Bool, len(m.files)) })
	content := m.files[slot].Content()
	if !f.counted[slot].Load() && !f.counted[slot].Swap(true) && f.files.Add(int64(content.footprint)) > reclass.MaxFootprint {
		f.tooLarge.Store(true)
	}
	return content
}

func (c *Content) estimateFootprint() int {
	bytes := fileBytes + len(c.Doc.File.Text) + valueBytes*c.Doc.Count
	if c.Entity != nil {
		bytes += c.Entity.Footprint()
	}
	return bytes
}

func (n *Node) estimateFootprint() int {
	bytes := nodeBytes + len(n.ID)
	if n.Pillar != nil {
		bytes += n.Pillar.Footprint()
	}
	if n.Pillar != nil && n.Master != nil {
		bytes += n.Pillar.Node.Entity.GeneratedFootprint()
	}
	if n.Offspring != nil {
		for i := range n.Offspring.Specs {
			bytes += specBytes + 2*len(n.Offspring.Specs[i].Name)
		}
	}
	return bytes
}

// count adds to what the census's nodes take.
func (c *census) count(bytes int) {
	total := c.nodesFootprint.Add(int64(bytes)) + c.footprint.files.Load() + int64(c.resolver.SharedFootprint())
	if total > reclass.MaxFootprint {
		c.footprint.tooLarge.Store(true)
	}
}

// hasStopped reports whether the census has given up. What it was working on is then not to be used.
func (c *census) hasStopped() bool { return c.ctx.Err() != nil || c.footprint.tooLarge.Load() }

// err says why the census has given up, if it has.
func (c *census) err() error {
	c.count(0)
	if !c.footprint.tooLarge.Load() {
		return c.ctx.Err()
	}
	// The next version would inherit these nodes without what they share, and so grow with each edit.
	c.known.forget()
	message := fmt.Sprintf("the model's files and nodes are past the limit of %d MiB of memory, so none of it is checked", reclass.MaxFootprint>>20)
	place := source.NewFile(c.files[0].Path, "").Span(0, 0)
	return &TooLargeError{finding.New(string(reclass.LimitExceeded), place, message, "remove or split what is unusually large")}
}
