package model

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"k8s-pillar-ls/analysis/internal/config"
	"k8s-pillar-ls/analysis/internal/finding"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/internal/parallel"
)

// MaxFiles bounds a scan, which links can make far larger than the disk.
const MaxFiles = 200_000

// A tree is the names in a model. Versions of the model share it until a file comes or goes.
type tree struct {
	classesDir string
	// tops holds the folders of the classes, of the nodes, and of the mounts.
	tops    []string
	entries []entry
	// nextID is above every ID that this or an earlier version has given out.
	nextID                 FileID
	byPath, classes, nodes map[string]FileID
	// listings holds the entries of each folder, or nil for one behind a link, which may change under another name.
	listings map[string][]fs.DirEntry
	// populated holds the first one or two parts of every class name, such as system and service.linux.
	populated map[string]bool
	// unseen holds the folders of classes that are an empty submodule, or a link that leads nowhere.
	unseen []string
	// templated holds the classes that have only a template.
	templated map[string]bool
	// pillars holds the files that may import others.
	pillars  []FileID
	subtrees map[string]map[string]string
	// links maps each file that is reached through a link to its real path.
	links map[string]string
	// namesakes maps each path of a file that has several to all of them. The first is the one to edit.
	namesakes map[string][]string
	faults    []scanFault
	// absences remembers what the dialect has said of missing classes, and matches what fits each pattern.
	absences, matches sync.Map
}

// listingsApartFrom returns the listings that still hold when the given files have come or gone.
func (t *tree) listingsApartFrom(paths []string) map[string][]fs.DirEntry {
	listings := maps.Clone(t.listings)
	for _, path := range paths {
		for dir := filepath.Dir(path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if listing, known := listings[dir]; known && listing == nil {
				return nil
			}
			delete(listings, dir)
		}
	}
	return listings
}

func (t *tree) equals(other *tree) bool {
	return slices.Equal(t.entries, other.entries) && slices.Equal(t.faults, other.faults) && slices.Equal(t.tops, other.tops) && slices.Equal(t.unseen, other.unseen) &&
		maps.Equal(t.links, other.links) && maps.Equal(t.templated, other.templated) && maps.EqualFunc(t.subtrees, other.subtrees, maps.Equal)
}

// A scanFault is a finding about a path rather than about any text.
type scanFault struct {
	rule     reclass.ProblemKind
	severity finding.Severity
	path     string
	// other is the first file of the same name, for a fault that stops every render.
	other            FileID
	name             string
	message, remedy  string
	stopsEveryRender bool
}

type scanner struct {
	*tree
	fsys     source.FS
	settings *config.Config
	// former gives the files their IDs, and known holds the folders that need not be listed again.
	former *tree
	known  map[string][]fs.DirEntry
	// inside holds the real paths of the folders that the walk is in and that a link led out of.
	inside     []string
	attributes *attributes
}

// scan lists the model's files. It returns former itself if the names are the same.
func (m *Model) scan(former *tree, known map[string][]fs.DirEntry) *tree {
	settings, count := m.Config, len(former.entries)
	classesDir, nodesDir := settings.ClassesFolder(), settings.NodesFolder()
	tops := slices.DeleteFunc([]string{classesDir, nodesDir}, func(dir string) bool { return dir == "" })
	s := scanner{fsys: m.FS, settings: settings, former: former, known: known, tree: &tree{
		classesDir: classesDir, tops: tops, nextID: former.nextID, entries: make([]entry, 0, count+1),
		byPath: make(map[string]FileID, count), classes: make(map[string]FileID, len(former.classes)), nodes: make(map[string]FileID, len(former.nodes)),
		listings: make(map[string][]fs.DirEntry, len(former.listings)), populated: map[string]bool{},
		subtrees: map[string]map[string]string{}, links: map[string]string{}, templated: map[string]bool{},
	}}
	s.attributes = readAttributes(m.FS, cmp.Or(source.RepositoryOf(m.FS, settings.Root), settings.Root))
	s.attributes.readDownTo(settings.Root)
	if known == nil {
		s.known = listAhead(m.FS, tops...)
	}
	if source.IsFolder(m.FS, classesDir) {
		s.walk(classesDir, settings.ClassPrefix, ClassFile)
	}
	if nodesDir != "" && source.IsFolder(m.FS, nodesDir) {
		s.walk(nodesDir, "", NodeFile)
	} else if nodesDir != "" {
		s.noteAbsentNodes(nodesDir)
	}
	for _, mount := range m.Dialect.Mounts(m.FS, settings) {
		if !s.populated[reclass.ClassName(mount.As+"/init.yml")] {
			s.tops = append(s.tops, mount.Folder)
			s.walk(mount.Folder, mount.As+"/", ClassFile)
		}
	}
	for _, path := range m.loose {
		s.attributes.readDownTo(filepath.Dir(path))
		s.add(entry{Path: path, Name: settings.Relative(path), Role: LooseFile})
	}
	s.findNamesakes(settings.Root)
	s.markEncrypted()
	if s.equals(former) {
		return former
	}
	return s.tree
}

// listAhead lists the folders below some others, a level at a time and side by side. It follows no link below them.
func listAhead(fsys source.FS, level ...string) map[string][]fs.DirEntry {
	listings := map[string][]fs.DirEntry{}
	for len(level) > 0 && len(listings) < MaxFiles {
		var next []string
		for i, children := range parallel.Map(context.Background(), level, func(dir string) []fs.DirEntry {
			children, _ := fsys.ReadDir(dir) // the walk tries again, and reports it
			return children
		}) {
			listings[level[i]] = children
			for _, child := range children {
				if child.IsDir() && !reclass.SkipsFolder(child.Name()) {
					next = append(next, level[i]+string(filepath.Separator)+child.Name())
				}
			}
		}
		level = next
	}
	return listings
}

// list returns the entries of a folder, or reports that it cannot be read.
func (s *scanner) list(dir string) []fs.DirEntry {
	children := s.known[dir]
	if children == nil {
		var err error
		if children, err = s.fsys.ReadDir(dir); err != nil {
			s.faults = append(s.faults, scanFault{
				rule: reclass.UnreadableFile, severity: finding.Error, path: dir, message: "the folder cannot be read: " + source.Reason(err),
			})
		}
	}
	s.listings[dir] = children
	if len(s.inside) > 0 {
		s.listings[dir] = nil
	}
	return children
}

func (s *scanner) walk(dir, prefix string, role Role) {
	children := s.list(dir)
	if len(children) == 0 && isSubmodule(s.fsys, dir) {
		s.noteEmptySubmodule(dir, prefix, role)
	}
	if role == ClassFile && strings.Count(prefix, "/") == 2 && len(children) > 0 {
		top, name, _ := strings.Cut(strings.TrimSuffix(prefix, "/"), "/")
		if s.subtrees[top] == nil {
			s.subtrees[top] = map[string]string{}
		}
		s.subtrees[top][name] = dir
	}
	if slices.ContainsFunc(children, func(child fs.DirEntry) bool { return child.Name() == attributesName }) {
		s.attributes.read(dir)
	}
	realDir := ""
	if len(s.inside) > 0 {
		realDir, _ = s.fsys.RealPath(dir)
	}
	for _, child := range children {
		name, path := child.Name(), dir+string(filepath.Separator)+child.Name()
		isLink := child.Type()&(fs.ModeSymlink|fs.ModeIrregular) != 0
		switch {
		case len(s.entries)+len(s.listings) > MaxFiles:
			s.stopAtLimit(dir)
			return
		case child.IsDir() || isLink && source.IsFolder(s.fsys, path):
			if reclass.SkipsFolder(name) {
				continue
			}
			if isLink {
				s.walkLink(dir, path, prefix+name+"/", role)
			} else {
				s.walk(path, prefix+name+"/", role)
			}
		case strings.HasPrefix(name, ".#"):
			// An Emacs lock, which lasts while the file has unsaved changes.
		case s.settings.IsModelFile(name):
			s.addModelFile(path, prefix+name, role)
			if isLink {
				s.noteLink(path)
			} else if realDir != "" {
				s.links[path] = filepath.Join(realDir, name)
			}
		case role == ClassFile && s.settings.IsModelFile(templatedBy(name)):
			s.templated[reclass.ClassName(prefix+templatedBy(name))] = true
		case isLink && role == NodeFile && filepath.Ext(name) == "":
			s.noteDangling(path)
		case isLink && filepath.Ext(name) == "":
			if _, err := s.fsys.Stat(path); err != nil {
				s.noteUnseen(path, prefix+name+"/")
			}
		}
	}
}

func (s *scanner) noteEmptySubmodule(dir, prefix string, role Role) {
	if role == ClassFile {
		s.noteUnseen(dir, prefix)
		return
	}
	s.faults = append(s.faults, scanFault{
		rule: reclass.UnreadableFile, severity: finding.Error, path: dir,
		message: "this submodule is not checked out, so its nodes are not read", remedy: "run git submodule update --init",
	})
}

// noteUnseen leaves out the service classes, which are a formula's, and come before those of the model.
func (s *scanner) noteUnseen(folder, prefix string) {
	if !strings.HasPrefix(prefix, "service/") {
		s.unseen = append(s.unseen, folder)
	}
}

// noteAbsentNodes lets a model be without the usual folder of nodes, since Salt may generate them all.
func (s *scanner) noteAbsentNodes(dir string) {
	siblings, _ := s.fsys.ReadDir(filepath.Dir(dir))
	if slices.ContainsFunc(siblings, func(sibling fs.DirEntry) bool { return sibling.Name() == filepath.Base(dir) }) {
		s.noteDangling(dir)
	} else if filepath.Base(dir) != reclass.OptionsOf(s.settings.Reclass.Engine).NodesURI && filepath.Base(dir) != "nodes" {
		s.faults = append(s.faults, scanFault{
			rule: reclass.UnreadableFile, severity: finding.Error, path: dir,
			message: "nodes_uri names this folder, which does not exist, so no node file is read", remedy: "correct nodes_uri",
		})
	}
}

func (s *scanner) noteDangling(link string) {
	if _, err := s.fsys.Stat(link); err != nil {
		s.faults = append(s.faults, scanFault{
			rule: reclass.UnreadableFile, severity: finding.Error, path: link,
			message: "this link leads nowhere, so the nodes behind it are not read", remedy: "mend or remove the link",
		})
	}
}

func (s *scanner) stopAtLimit(dir string) {
	if !slices.ContainsFunc(s.faults, func(f scanFault) bool { return f.rule == reclass.LimitExceeded }) {
		s.faults = append(s.faults, scanFault{
			rule: reclass.LimitExceeded, severity: finding.Error, path: dir,
			message: fmt.Sprintf("the model has more than the limit of %d files and folders; the rest are not read", MaxFiles),
		})
	}
}

func (s *scanner) walkLink(dir, link, prefix string, role Role) {
	here, _ := s.fsys.RealPath(dir)
	s.inside = append(s.inside, here)
	defer func() { s.inside = s.inside[:len(s.inside)-1] }()
	target, err := s.fsys.RealPath(link)
	if err == nil && slices.ContainsFunc(s.inside, func(inside string) bool { return source.Within(target, inside) }) {
		s.faults = append(s.faults, scanFault{
			rule: reclass.UnreadableFile, severity: finding.Warning, path: link,
			message: "this link leads back to a folder that holds it, so reclass sees dozens of copies of each file", remedy: "remove the link",
		})
		return
	}
	s.walk(link, prefix, role)
}

func (s *scanner) addModelFile(path, relative string, role Role) {
	file := entry{Path: path, Relative: relative, Role: role, Name: reclass.ClassName(relative)}
	if s.settings.Kind == config.Pillars {
		s.addPillar(file)
		return
	}
	names, rule, what := s.classes, reclass.DuplicateClass, "class"
	if role == NodeFile {
		file.Name = s.settings.Reclass.NodeName(relative)
		names, rule, what = s.nodes, reclass.DuplicateNode, "node"
	}
	id := s.add(file)
	if first, taken := names[file.Name]; taken {
		s.faults = append(s.faults, scanFault{
			rule: rule, severity: finding.Error, path: path, other: first, name: file.Name, stopsEveryRender: true,
			message: fmt.Sprintf("two files are %s %s, so reclass refuses to render any node", what, file.Name), remedy: "remove or rename one",
		})
	} else {
		names[file.Name] = id
	}
	if role == ClassFile {
		s.populate(file.Name)
	}
}

func (s *scanner) populate(class string) {
	top, second := TopNames(class)
	s.populated[top], s.populated[second] = true, true
}

// addPillar lets a.sls win over a/init.sls, which is listed before it. No name leads to a file with a dot in its own.
func (s *scanner) addPillar(file entry) {
	if file.Relative == config.TopFileName {
		file.Role = TopFile
	}
	id := s.add(file)
	if file.Role == ClassFile && strings.Count(file.Relative, ".") == 1 {
		s.classes[file.Name] = id
		s.populate(file.Name)
	}
}

// templatedBy returns the file that an installer writes from a template, or "" for a name that is no template's.
func templatedBy(name string) string {
	if extension := filepath.Ext(name); slices.Contains([]string{".j2", ".jinja", ".jinja2"}, extension) {
		return strings.TrimSuffix(name, extension)
	}
	return ""
}

// TopNames returns the first part of a class name, and the first two.
func TopNames(class string) (top, second string) {
	top, rest, _ := strings.Cut(class, ".")
	next, _, _ := strings.Cut(rest, ".")
	return top, class[:min(len(top)+1+len(next), len(class))]
}

func (s *scanner) add(file entry) FileID {
	if id, isListed := s.byPath[file.Path]; isListed {
		return id
	}
	id, isOld := s.former.byPath[file.Path]
	if !isOld {
		id = s.nextID
		s.nextID++
	}
	file.ID = id
	s.byPath[file.Path] = id
	s.entries = append(s.entries, file)
	if config.IsPillarName(file.Path) {
		s.pillars = append(s.pillars, id)
	}
	return id
}
