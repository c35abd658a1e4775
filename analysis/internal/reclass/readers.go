package reclass

import (
	"maps"
	"slices"
	"strings"
	"sync"
)

// Readers records which paths are made from which others, by the references in them. It serves all versions of a model
// and only grows: an entry that no longer holds costs a needless evaluation, never a wrong value.
// The zero Readers is empty. It is safe for concurrent use.
type Readers struct {
	mutex sync.Mutex
	root  readPath
}

// A readPath is a path that references lead to or through.
type readPath struct {
	// holders holds the paths whose values read this one, by their spelling.
	holders map[string][]string
	members map[string]*readPath
}

// A computedRead is the path that a reference with others inside it came to on one node.
type computedRead struct {
	reference *Reference
	path      []string
}

// Affected returns the edited paths with all that is made from them, on any of the pillars.
func (r *Readers) Affected(pillars []*Pillar, edited [][]string) *PathSet {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for _, pillar := range pillars {
		r.notePillar(pillar)
	}
	affected, queue := new(PathSet), slices.Clone(edited)
	// Each holder is queued once, however many of the paths it reads.
	taken := map[*readPath]bool{}
	take := func(read *readPath) {
		if !taken[read] {
			taken[read] = true
			queue = slices.AppendSeq(queue, maps.Values(read.holders))
		}
	}
	for len(queue) > 0 {
		path := queue[len(queue)-1]
		queue = queue[:len(queue)-1]
		if affected.Add(path) {
			r.root.eachOverlapping(path, take)
		}
	}
	return affected
}

func (p *readPath) eachOverlapping(path []string, visit func(*readPath)) {
	visit(p)
	if len(path) == 0 {
		for _, member := range p.members {
			member.eachOverlapping(nil, visit)
		}
	} else if member := p.members[path[0]]; member != nil {
		member.eachOverlapping(path[1:], visit)
	}
}

func (r *Readers) notePillar(p *Pillar) {
	if !p.lineage.isNoted {
		p.lineage.isNoted = true
		for i := range p.lineage.order {
			r.noteEntity(p.lineage.classAt(i))
		}
	}
	r.noteEntity(p.Input.Entity)
	for _, read := range p.computedReads {
		for _, holder := range read.reference.holders {
			r.add(read.path, holder)
		}
	}
}

func (r *Readers) noteEntity(e *Entity) {
	if e.isNoted {
		return
	}
	e.isNoted = true
	r.noteTerm(e.parameters, nil, true)
	if e.environment != nil {
		r.noteTerm(e.environment, []string{automaticKey, e.environment.name}, false)
	}
}

// noteTerm takes a list, or a value with prefixes or layers, as one holder. hasOwnPaths is false inside those.
func (r *Readers) noteTerm(t *term, path []string, hasOwnPaths bool) {
	if t.kind == kindTemplate {
		r.noteParts(t.more.parts, slices.Clone(path))
	}
	hasOwnPaths = hasOwnPaths && t.isPlainMap()
	for _, item := range t.items {
		switch {
		case item.flags&dynamic == 0:
		case hasOwnPaths:
			r.noteTerm(item, append(path, item.name), true)
		default:
			r.noteTerm(item, path, false)
		}
	}
}

func (r *Readers) noteParts(parts []part, holder []string) {
	for _, reference := range referencesOf(parts) {
		reference.holders = append(reference.holders, holder)
		if reference.Path != nil {
			r.add(reference.Path, holder)
		}
		r.noteParts(reference.parts, holder)
	}
}

// add copies the names that it keeps, which would otherwise keep each version of their file in memory.
func (r *Readers) add(path, holder []string) {
	read := &r.root
	for _, name := range path {
		if read.members == nil {
			read.members = map[string]*readPath{}
		}
		if read.members[name] == nil {
			read.members[strings.Clone(name)] = new(readPath)
		}
		read = read.members[name]
	}
	spelling := strings.Join(holder, "\x00") + "\x00"
	if read.holders == nil {
		read.holders = map[string][]string{}
	}
	if read.holders[spelling] == nil {
		copied := make([]string, len(holder))
		for i, name := range holder {
			copied[i] = strings.Clone(name)
		}
		read.holders[spelling] = copied
	}
}
