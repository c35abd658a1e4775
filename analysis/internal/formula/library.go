package formula

import (
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"

	"k8s-pillar-ls/analysis/internal/config"
	"k8s-pillar-ls/analysis/internal/jinja"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/source"
)

// A Library is the formulas at hand, with what has been parsed and rendered from them. It is safe for concurrent use.
type Library struct {
	Roots Roots

	model     *model.Model
	wantsText bool
	// encrypted holds, for each formula, the test of which files git keeps encrypted.
	encrypted *cache[string, func(path string) bool]
	*shelves
	// store is set only while a node is rendered.
	*store
}

// shelves is what the libraries of successive versions of a model share.
type shelves struct {
	config    *config.Config
	grains    *jinja.Dict
	templates cache[string, *jinja.Template]
	// names holds the name of each template by its file.
	names  sync.Map
	latest atomic.Pointer[store]
}

// A store holds what has been rendered and read as YAML. A full one is dropped as a whole, so memory stays bounded.
type store struct {
	renders   cache[task, *decisions]
	blocks    cache[yamlText, *block]
	documents cache[string, document]
	// parcels holds data by its ticket.
	parcels cache[string, jinja.Value]
	// size is about how many bytes all that takes.
	size atomic.Int64
}

const (
	// fullSize is the size past which the next node starts a new store.
	fullSize = 40 << 20
	// maxSize is the size past which the nodes that are under way keep nothing more.
	maxSize = 4 * fullSize
)

func (s *store) hasRoom() bool { return s.size.Load() < maxSize }

// forOneNode returns the library with a store that stays the same.
func (l *Library) forOneNode() *Library {
	if latest := l.latest.Load(); latest == nil || latest.size.Load() > fullSize {
		l.latest.CompareAndSwap(latest, new(store))
	}
	own := *l
	own.store = l.latest.Load()
	return &own
}

// Open returns the library of a model. It takes over the work of an earlier version's, which may be nil, if that still holds.
func Open(m *model.Model, earlier *Library) *Library {
	l := &Library{Roots: Find(m), model: m, encrypted: new(cache[string, func(string) bool])}
	if earlier != nil && earlier.config == m.Config && maps.Equal(earlier.Roots, l.Roots) && l.hasTemplatesOf(earlier) {
		l.shelves = earlier.shelves
	} else {
		l.shelves = &shelves{config: m.Config, grains: assumedGrains(m.Config)}
	}
	return l
}

// OpenForText returns a library whose deployments have the text of their states and files.
func OpenForText(m *model.Model) *Library {
	l := Open(m, nil)
	l.wantsText = true
	return l
}

// Continues reports whether what was rendered with an earlier library still holds.
func (l *Library) Continues(earlier *Library) bool { return l.shelves == earlier.shelves }

// NameOf returns a template's path below salt://.
func (l *Library) NameOf(template *source.File) string {
	name, _ := l.names.Load(template)
	return name.(string)
}

// hasTemplatesOf also makes each template an input of this version of the model.
func (l *Library) hasTemplatesOf(earlier *Library) bool {
	for name, get := range earlier.templates.entries.Range {
		template := get.(func() *jinja.Template)()
		file := l.read(name.(string), template != nil)
		if (file == nil) != (template == nil) || file != nil && file.Text != template.File.Text {
			return false
		}
	}
	return true
}

// read returns the file at a path below salt://, or nil. No path or link leads out of a formula.
func (l *Library) read(name string, isKnownInside bool) *source.File {
	formula := formulaOfFile(name)
	if l.Roots[formula] == "" || !fs.ValidPath(name) || strings.Contains(name, `\`) {
		return nil
	}
	file := filepath.Join(l.Roots[formula], filepath.FromSlash(name))
	text, err := l.model.ReadInput(file)
	if err != nil || !isKnownInside && !l.isInside(formula, file) {
		return nil
	}
	return source.NewFile(file, text)
}

func (l *Library) isEncrypted(name string, file *source.File) bool {
	root := l.Roots[formulaOfFile(name)]
	return l.encrypted.get(root, true, func() func(string) bool { return l.model.EncryptedIn(root) })(file.Path)
}

func formulaOfFile(name string) string {
	top, _, _ := strings.Cut(name, "/")
	return strings.TrimSuffix(top, ".sls")
}

func (l *Library) isInside(formula, file string) bool {
	_, isInRoot := source.Reach(l.model.FS, l.Roots[formula], file)
	if isInRoot {
		return true
	}
	// An installed formula's own folder is often a link.
	_, isInFolder := source.Reach(l.model.FS, l.Roots.Folder(formula), file)
	return isInFolder
}

// template returns nil if there is none of that name.
func (l *Library) template(name string) *jinja.Template {
	return l.templates.get(name, true, func() *jinja.Template {
		if file := l.read(name, false); file != nil {
			file.IsSecret = l.isEncrypted(name, file)
			l.names.Store(file, name)
			return jinja.Parse(name, file)
		}
		return nil
	})
}

func (l *Library) load(name string, from *jinja.Template) *jinja.Template {
	return l.template(nameFromRoot(name, from))
}

func nameFromRoot(name string, from *jinja.Template) string {
	if strings.HasPrefix(name, "./") || strings.HasPrefix(name, "../") {
		name = path.Join(path.Dir(from.Name), name)
	}
	return strings.TrimPrefix(path.Clean(name), "/")
}

func (l *Library) stateTemplate(sls string) *jinja.Template {
	base := strings.ReplaceAll(sls, ".", "/")
	if template := l.template(base + ".sls"); template != nil {
		return template
	}
	return l.template(base + "/init.sls")
}

// A cache makes the value for each key once.
type cache[K comparable, V any] struct{ entries sync.Map }

func (c *cache[K, V]) get(key K, mayKeep bool, build func() V) V {
	if value, isKnown := c.find(key); isKnown {
		return value
	}
	if !mayKeep {
		return build()
	}
	get, _ := c.entries.LoadOrStore(key, sync.OnceValue(build))
	return get.(func() V)()
}

func (c *cache[K, V]) find(key K) (value V, isKnown bool) {
	get, isKnown := c.entries.Load(key)
	if isKnown {
		value = get.(func() V)()
	}
	return value, isKnown
}
