package model

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"

	"k8s-pillar-ls/analysis/internal/finding"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/internal/parallel"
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
	// counted is by ID.
	counted []atomic.Bool
	files   atomic.Int64
	// tooLarge is set once the files are past the limit, alone or with the nodes.
	tooLarge atomic.Bool
}

// Read returns a file's content, and counts it towards the limit on memory. It returns nil once the model is past that.
func (m *Model) Read(file *File) *Content {
	f := &m.footprint
	if f.tooLarge.Load() {
		return nil
	}
	f.start.Do(func() { f.counted = make([]atomic.Bool, len(m.byID)) })
	content := file.Content()
	if !f.counted[file.ID].Load() && !f.counted[file.ID].Swap(true) && f.files.Add(int64(content.footprint)) > reclass.MaxFootprint {
		f.tooLarge.Store(true)
	}
	return content
}

// readAll reads every file. Those that earlier has too, if that is not nil, are counted without a look at each.
func (m *Model) readAll(ctx context.Context, earlier *Resolution) {
	f := &m.footprint
	f.start.Do(func() {
		f.counted = make([]atomic.Bool, len(m.byID))
		if earlier == nil {
			return
		}
		f.files.Store(earlier.footprint.files.Load())
		for id, file := range earlier.byID {
			if file == m.byID[id] {
				f.counted[id].Store(true)
			} else if file != nil {
				f.files.Add(-int64(file.Content().footprint))
			}
		}
	})
	var unread []*File
	for id, file := range m.byID {
		if file != nil && !f.counted[id].Load() {
			unread = append(unread, file)
		}
	}
	parallel.For(ctx, len(unread), func(i int) { m.Read(unread[i]) })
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
		bytes += n.Pillar.Input.Entity.GeneratedFootprint()
	}
	if n.Offspring != nil {
		for i := range n.Offspring.Specs {
			bytes += specBytes + 2*len(n.Offspring.Specs[i].Name)
		}
	}
	return bytes
}

// count adds to what the census's nodes take.
func (c *Census) count(bytes int) {
	total := c.nodesFootprint.Add(int64(bytes)) + c.footprint.files.Load() + int64(c.Resolver.SharedFootprint())
	if total > reclass.MaxFootprint {
		c.footprint.tooLarge.Store(true)
	}
}

// hasStopped reports whether the census has given up. What it was working on is then not to be used.
func (c *Census) hasStopped() bool { return c.Context.Err() != nil || c.footprint.tooLarge.Load() }

// err says why the census has given up, if it has.
func (c *Census) err() error {
	c.count(0)
	if !c.footprint.tooLarge.Load() {
		return c.Context.Err()
	}
	message := fmt.Sprintf("the model's files and nodes are past the limit of %d MiB of memory, so none of it is checked", reclass.MaxFootprint>>20)
	place := source.NewFile(c.files[0].Path, "").Span(0, 0)
	f := finding.New(string(reclass.LimitExceeded), place, message, "remove or split what is unusually large")
	f.Severity = finding.Error
	return &TooLargeError{f}
}
