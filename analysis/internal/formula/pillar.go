package formula

import (
	"strconv"
	"strings"

	"k8s-pillar-ls/analysis/internal/jinja"
	"k8s-pillar-ls/analysis/internal/reclass"
)

// A reader shows one node to templates, and notes what each render reads of it.
type reader struct {
	pillar *reclass.Pillar
	root   *cell
	// reads holds those of the renders under way, the innermost last.
	reads []read
	// bit stands for the innermost render, and noted holds where that and the outer ones are set.
	bit   uint64
	noted []*uint64
}

// A read is one question of a render about its node, with the answer.
type read struct {
	question
	answer answer
}

type question struct {
	// included asks what that template comes to alone. Without it or a path, the question is for the node's name.
	included *jinja.Template
	path     *jinja.Path
	// isListing asks for a mapping's keys, rather than for the value as seen from outside.
	isListing bool
}

type answer struct {
	kind, keyKind reclass.Kind
	text          string
	outcome       *outcome
}

// A cell is one path of the node. It is the source of the mapping there.
type cell struct {
	reader *reader
	value  reclass.Value
	path   *jinja.Path
	answer answer
	// children holds the first few that were asked for, and more the others.
	children []*cell
	more     map[string]*cell
	// listing is filled when it is first asked for.
	listing string
	// readIn and listedIn have a bit for each render under way that has noted the two.
	readIn, listedIn uint64
}

// The texts of some answers.
const (
	hasMembers = "+"
	// mayBeSupplied is for a key that an absent class may set.
	mayBeSupplied = "?"
)

func newReader(pillar *reclass.Pillar) *reader {
	r := &reader{pillar: pillar.Remembering(), bit: 1}
	r.root = r.newCell(r.pillar.Parameters(), new(jinja.Path))
	return r
}

func (r *reader) newCell(value reclass.Value, path *jinja.Path) *cell {
	c := &cell{reader: r, value: value, path: path}
	c.answer.kind, c.answer.text = value.Scalar()
	if value.Exists() {
		c.answer.keyKind = value.KeyKind()
	}
	switch {
	case c.answer.kind == reclass.List:
		c.answer.text = strconv.Itoa(value.Len())
	case c.answer.kind == reclass.Map && value.Len() > 0:
		c.answer.text = hasMembers
	case c.answer.kind == reclass.Absent && r.mayLack(path):
		c.answer.text = mayBeSupplied
	}
	return c
}

func (r *reader) mayLack(path *jinja.Path) bool {
	return r.pillar.MayLackSome() && r.pillar.MayLack(path.Names()...)
}

func (c *cell) child(name string) *cell {
	for _, child := range c.children {
		if child.path.Name == name {
			return child
		}
	}
	if child := c.more[name]; child != nil {
		return child
	}
	const few = 8
	child := c.reader.newCell(c.value.Get(name), c.path.Child(name))
	switch {
	case len(c.children) < few:
		c.children = append(c.children, child)
	case c.more == nil:
		c.more = map[string]*cell{name: child}
	default:
		c.more[name] = child
	}
	return child
}

func (r *reader) cellAt(path *jinja.Path) *cell {
	if path.Parent == nil {
		return r.root
	}
	return r.cellAt(path.Parent).child(path.Name)
}

func (r *reader) ask(q question) answer {
	if q.path == nil {
		return answer{text: r.pillar.Input.Name}
	}
	c := r.cellAt(q.path)
	if q.isListing {
		return c.list()
	}
	return c.answer
}

func (c *cell) list() answer {
	if c.listing != "" {
		return answer{text: c.listing}
	}
	var names strings.Builder
	for member := range c.value.Items() {
		names.WriteString(member.Name())
		names.WriteByte(0)
		names.WriteByte(byte(member.KeyKind()))
	}
	if c.reader.mayLack(c.path) {
		names.WriteString(mayBeSupplied)
	}
	c.listing = names.String()
	return answer{text: c.listing}
}

// record returns what a render reads, in a slice that the next read overwrites. Another render may be under way.
func (r *reader) record(render func()) []read {
	firstRead, firstNoted := len(r.reads), len(r.noted)
	r.bit <<= 1
	render()
	for _, bits := range r.noted[firstNoted:] {
		*bits &^= r.bit
	}
	r.bit >>= 1
	reads := r.reads[firstRead:]
	r.reads, r.noted = r.reads[:firstRead], r.noted[:firstNoted]
	return reads
}

// canNest reports whether there is a bit for one more render.
func (r *reader) canNest() bool { return r.bit<<1 != 0 }

func (r *reader) note(bits *uint64, q question, a answer) {
	if *bits&r.bit == 0 {
		*bits |= r.bit
		r.reads, r.noted = append(r.reads, read{q, a}), append(r.noted, bits)
	}
}

func (r *reader) name() jinja.Value {
	name := r.ask(question{})
	r.reads = append(r.reads, read{answer: name})
	return jinja.NewString(name.text)
}

var scalarKinds = [...]jinja.Kind{
	reclass.Null: jinja.None, reclass.Bool: jinja.Bool, reclass.Int: jinja.Int, reclass.Float: jinja.Float,
	reclass.Time: jinja.String, reclass.String: jinja.String,
}

// read returns the value for a template, and false if there is none.
func (c *cell) read() (jinja.Value, bool) {
	c.reader.note(&c.readIn, question{path: c.path}, c.answer)
	switch kind := c.answer.kind; {
	case kind.IsScalar():
		return jinja.Scalar(scalarKinds[kind], c.answer.text).At(c.path), true
	case kind == reclass.Map:
		return jinja.NewDict(c).Value().At(c.path), true
	case kind == reclass.List:
		items := make([]jinja.Value, c.value.Len())
		for i := range items {
			items[i], _ = c.child(strconv.Itoa(i)).read()
		}
		return jinja.NewList(items).At(c.path), true
	case kind != reclass.Absent:
		return jinja.NewUnknown("pillar." + c.path.Name).At(c.path), true
	case c.answer.text == mayBeSupplied:
		return jinja.NewUnknown("pillar." + c.path.Name).Perhaps(), true
	}
	return jinja.Value{}, false
}

// Get implements jinja.Source.
func (c *cell) Get(key jinja.Key) (jinja.Value, bool) {
	child := c.child(key.Text)
	value, found := child.read()
	return value, found && (!child.value.Exists() || scalarKinds[child.answer.keyKind] == key.Kind)
}

// Keys implements jinja.Source.
func (c *cell) Keys() (keys []jinja.Key, isOpen bool) {
	c.reader.note(&c.listedIn, question{path: c.path, isListing: true}, c.list())
	keys = make([]jinja.Key, 0, c.value.Len())
	for member := range c.value.Items() {
		keys = append(keys, jinja.Key{Kind: scalarKinds[member.KeyKind()], Text: member.Name()})
	}
	return keys, c.reader.mayLack(c.path)
}

// HasKeys implements jinja.Source.
func (c *cell) HasKeys() bool { return c.answer.text == hasMembers }
