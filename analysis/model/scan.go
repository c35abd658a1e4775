package model

import (
	"cmp"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"k8s-pillar-ls/analysis/config"
	"k8s-pillar-ls/analysis/finding"
	"k8s-pillar-ls/analysis/reclass"
	"k8s-pillar-ls/analysis/source"
	"k8s-pillar-ls/analysis/yamldoc"
)

// MaxFiles bounds a scan, which links can make far larger than the disk.
const MaxFiles = 200_000

// A tree is the names in a model. Versions of the model share it until a file comes or goes.
type tree struct {
	classesDir, nodesDir string
	entries              []entry
	// These map to positions in entries.
	byPath, classes, nodes map[string]int32
	// folders holds every folder that was listed.
	folders []string
	// populated holds the first one or two parts of every class name, such as system and service.linux.
	populated map[string]bool
	// formulas maps a formula's name to the folder of its service classes.
	formulas map[string]string
	// links maps each file that is reached through a link to its real path.
	links map[string]string
	// namesakes maps each path of a file that has several to all of them. The first is the one to edit.
	namesakes map[string][]string
	faults    []scanFault
	// meantClasses remembers the answers of MeantServiceClass.
	meantClasses sync.Map
}

// A scanFault is a finding about a path rather than about any text.
type scanFault struct {
	rule             reclass.ProblemKind
	severity         finding.Severity
	path, otherPath  string
	name             string
	message, remedy  string
	stopsEveryRender bool
}

type scanner struct {
	*tree
	fsys    source.FS
	options *reclass.Options
	// found is told of each entry as it is added.
	found func(entry)
	// inside holds the real paths of the folders that the walk is in and that a link led out of.
	inside []string
	// attributes holds the rules of the .gitattributes files met so far, outer ones first.
	attributes     []attributeRule
	attributesRead map[string]bool
}

func scan(fsys source.FS, settings *config.Config, loose []string, found func(entry)) *tree {
	s := scanner{attributesRead: map[string]bool{}, fsys: fsys, found: found, options: settings.Reclass, tree: &tree{
		classesDir: settings.Folder(settings.Reclass.ClassesURI), nodesDir: settings.Folder(settings.Reclass.NodesURI),
		byPath: map[string]int32{}, classes: map[string]int32{}, nodes: map[string]int32{},
		populated: map[string]bool{}, formulas: map[string]string{}, links: map[string]string{},
	}}
	top := cmp.Or(source.RepositoryOf(fsys, settings.Root), settings.Root)
	s.readAttributesDownTo(settings.Root, top)
	s.readAttributes(top, filepath.Join(".git", "info", "attributes"))
	for role, dir := range []string{ClassFile: s.classesDir, NodeFile: s.nodesDir} {
		if source.IsFolder(fsys, dir) {
			s.walk(dir, "", Role(role))
		}
	}
	s.addFormulas(settings.Formulas)
	for _, path := range loose {
		s.readAttributesDownTo(filepath.Dir(path), top)
		s.add(entry{Path: path, Name: settings.Relative(path), Role: LooseFile})
	}
	s.findNamesakes(settings.Root)
	return s.tree
}

func (s *scanner) walk(dir, prefix string, role Role) {
	children, err := s.fsys.ReadDir(dir)
	if err != nil {
		s.faults = append(s.faults, scanFault{
			rule: reclass.UnreadableFile, severity: finding.Error, path: dir, message: "the folder cannot be read: " + source.Reason(err),
		})
	}
	s.folders = append(s.folders, dir)
	if name, isFormula := strings.CutPrefix(prefix, "service/"); isFormula && role == ClassFile && strings.Count(name, "/") == 1 && len(children) > 0 {
		s.formulas[strings.TrimSuffix(name, "/")] = dir
	}
	if slices.ContainsFunc(children, func(child fs.DirEntry) bool { return child.Name() == attributesName }) {
		s.readAttributes(dir, attributesName)
	}
	realDir := ""
	if len(s.inside) > 0 {
		realDir, _ = s.fsys.RealPath(dir)
	}
	for _, child := range children {
		name, path := child.Name(), dir+string(filepath.Separator)+child.Name()
		isLink := child.Type()&(fs.ModeSymlink|fs.ModeIrregular) != 0
		switch {
		case len(s.entries)+len(s.folders) > MaxFiles:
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
		case reclass.HasModelExtension(name):
			s.addModelFile(path, prefix+name, role)
			if isLink {
				s.noteLink(path)
			} else if realDir != "" {
				s.links[path] = filepath.Join(realDir, name)
			}
		}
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
	names, rule, what := s.classes, reclass.DuplicateClass, "class"
	if role == NodeFile {
		file.Name = s.options.NodeName(relative)
		names, rule, what = s.nodes, reclass.DuplicateNode, "node"
	}
	if first, taken := names[file.Name]; taken {
		s.faults = append(s.faults, scanFault{
			rule: rule, severity: finding.Error, path: path, otherPath: s.entries[first].Path, name: file.Name, stopsEveryRender: true,
			message: fmt.Sprintf("two files are %s %s, so reclass refuses to render any node", what, file.Name), remedy: "remove or rename one",
		})
	} else {
		names[file.Name] = int32(len(s.entries))
	}
	s.add(file)
	if role == ClassFile {
		top, second := topNames(file.Name)
		s.populated[top], s.populated[second] = true, true
	}
}

// topNames returns the first part of a class name, and the first two.
func topNames(class string) (top, second string) {
	top, rest, _ := strings.Cut(class, ".")
	next, _, _ := strings.Cut(rest, ".")
	return top, class[:min(len(top)+1+len(next), len(class))]
}

func (s *scanner) add(file entry) {
	if _, known := s.byPath[file.Path]; !known {
		file.isEncrypted = s.isEncrypted(file.Path)
		s.byPath[file.Path] = int32(len(s.entries))
		s.entries = append(s.entries, file)
		s.found(file)
	}
}

// addFormulas takes service classes from checkouts of formulas, as if each were linked into classes/service.
// A folder is a checkout or holds several.
func (s *scanner) addFormulas(folders []string) {
	for _, folder := range folders {
		checkouts := []string{folder}
		children, _ := s.fsys.ReadDir(folder)
		for _, child := range children {
			checkouts = append(checkouts, filepath.Join(folder, child.Name()))
		}
		for _, checkout := range checkouts {
			if classes := filepath.Join(checkout, "metadata", "service"); source.IsFolder(s.fsys, classes) {
				if name := s.formulaName(checkout); !s.populated["service."+name] {
					s.walk(classes, "service/"+name+"/", ClassFile)
				}
			}
		}
	}
}

func (s *scanner) formulaName(checkout string) string {
	path := filepath.Join(checkout, "metadata.yml")
	text, _ := s.fsys.ReadFile(path)
	name := strings.TrimSuffix(strings.TrimPrefix(filepath.Base(checkout), "salt-formula-"), "-formula")
	if own := yamldoc.Parse(source.NewFile(path, text)).Root.Get("name"); own != nil && own.Kind == yamldoc.String {
		name = own.Text
	}
	return strings.ReplaceAll(name, "-", "_")
}
