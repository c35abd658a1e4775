package config

import (
	"cmp"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/analysis/internal/yamldoc"
)

// A Kind is a way to keep a model.
type Kind uint8

// The kinds.
const (
	// Salt has classes and nodes, for reclass as Salt calls it.
	Salt Kind = iota
	// Library has only classes, which models mount under a prefix.
	Library
	// Kapitan has classes and targets.
	Kapitan
	// Pillars has plain pillars and a top file.
	Pillars
)

// The names that give a model away.
const (
	TopFileName   = "top.sls"
	classesFolder = "classes"
	nodesFolder   = "nodes"
	targetsFolder = "targets"
)

// rootSigns are the names of which a root has at least one, unless it is a library's or has only nodes.
var rootSigns = []string{classesFolder, targetsFolder, FileName, ReclassFileName, TopFileName}

// MayBeRoot goes by a folder's listing alone, so that a search need not ask IsRoot about each folder.
func MayBeRoot(children []fs.DirEntry) bool {
	return slices.ContainsFunc(children, func(child fs.DirEntry) bool { return slices.Contains(rootSigns, child.Name()) })
}

// SearchSkips reports whether a search of a repository passes over what has this name.
func SearchSkips(name string) bool { return reclass.SkipsFolder(name) || name == "node_modules" }

// IsRoot reports whether a folder is the root of a model.
func IsRoot(fsys source.FS, dir string) bool {
	return has(fsys, dir, FileName) || has(fsys, dir, ReclassFileName) || source.IsFolder(fsys, filepath.Join(dir, classesFolder)) ||
		isKapitansWithoutClasses(fsys, dir) || isPillarTree(fsys, dir)
}

func has(fsys source.FS, dir, name string) bool {
	_, err := fsys.Stat(filepath.Join(dir, name))
	return err == nil
}

// Claims reports whether what looks like a root is a part of the model at another.
func Claims(fsys source.FS, root, inner string) bool {
	if source.Within(filepath.Join(root, classesFolder), inner) {
		return true
	}
	// A mistake in either file is reported when the model opens.
	options, _ := readMapping(fsys, filepath.Join(root, ReclassFileName))
	settings, _ := readMapping(fsys, filepath.Join(root, FileName))
	classes := filepath.Join(baseOf(fsys, root, options), classesFolder)
	if uri := cmp.Or(settings.Get("reclass", "classes_uri"), options.Get("classes_uri")); uri != nil {
		classes = join(baseOf(fsys, root, options), uri.Text)
	}
	return (filepath.Dir(classes) == inner || source.Within(classes, inner)) && !has(fsys, inner, FileName)
}

// stateCall matches what a state has and a pillar does not: a function of a well-known module, or one with a usual name.
var stateCall = regexp.MustCompile(`(?m)^ +(?:(?:pkg|pkgrepo|file|service|cmd|user|group|git|test|cron|sysctl|module|archive)\.[a-z_]+` +
	`|[a-z_]+\.(?:installed|managed|present|absent|running|mounted|latest|system)|[a-z_]+:\s+- (?:installed|managed|running))(?::|\s*$)`)

// isPillarTree tells it from a tree of states, which has a top file too.
func isPillarTree(fsys source.FS, dir string) bool {
	name := strings.ToLower(filepath.Base(dir))
	switch {
	case !has(fsys, dir, TopFileName) || slices.Contains([]string{"salt", "state", "states"}, name):
		return false
	case HoldsPillarRoots(dir) || HoldsPillarRoots(filepath.Dir(dir)):
		return true
	}
	files := sample(fsys, dir, IsPillarName)
	pillars := slices.DeleteFunc(slices.Clone(files), func(file *source.File) bool { return stateCall.MatchString(file.Text) })
	// Some pillars hold states for a formula to pass on.
	if strings.Contains(name, "pillar") {
		return 2*len(pillars) > len(files)
	}
	return len(files) > 1 && len(pillars) == len(files)
}

// HoldsPillarRoots reports whether each folder in a folder may be a root of pillars.
func HoldsPillarRoots(dir string) bool {
	return strings.TrimSuffix(filepath.Base(dir), "s") == "pillar"
}

func anyMatches(files []*source.File, pattern *regexp.Regexp) bool {
	return slices.ContainsFunc(files, func(file *source.File) bool { return pattern.MatchString(file.Text) })
}

// IsPillarName reports whether a file is a plain pillar or a state, by its name alone.
func IsPillarName(path string) bool { return strings.HasSuffix(path, ".sls") }

// sample returns the first few files at and below a folder that have a wanted name.
func sample(fsys source.FS, dir string, isWanted func(name string) bool) (files []*source.File) {
	const mostFiles, mostFolders = 200, 300
	folders := []string{dir}
	for next := 0; next < min(len(folders), mostFolders) && len(files) < mostFiles; next++ {
		children, _ := fsys.ReadDir(folders[next])
		for _, child := range children {
			switch path := filepath.Join(folders[next], child.Name()); {
			case SearchSkips(child.Name()):
			case child.IsDir():
				folders = append(folders, path)
			case isWanted(child.Name()) && len(files) < mostFiles:
				text, _ := fsys.ReadFile(path)
				files = append(files, source.NewFile(path, text))
			}
		}
	}
	return files
}

// IsModelFile reports whether a file of this name is read, if it is among the classes or the nodes.
func (c *Config) IsModelFile(name string) bool {
	switch c.Kind {
	case Pillars:
		return IsPillarName(name)
	case Library:
		return reclass.HasModelExtension(name) && !strings.HasPrefix(filepath.Base(name), ".")
	default:
		return reclass.HasModelExtension(name)
	}
}

// ClassesFolder returns where the classes, or the plain pillars, are.
func (c *Config) ClassesFolder() string {
	if c.Kind == Library || c.Kind == Pillars {
		return c.Root
	}
	return c.folder(c.Reclass.ClassesURI)
}

// NodesFolder returns where the node files are, or "" for a kind that has none.
func (c *Config) NodesFolder() string {
	if c.Kind == Library || c.Kind == Pillars {
		return ""
	}
	return c.folder(c.Reclass.NodesURI)
}

// folder returns where nodes_uri or classes_uri is in this checkout. An absolute one is the Salt master's path.
func (c *Config) folder(uri string) string {
	uri = strings.TrimPrefix(uri, "yaml_fs://")
	if strings.HasPrefix(uri, "/") && !source.Within(c.Root, filepath.Clean(uri)) {
		below, found := strings.CutPrefix(uri, strings.TrimSuffix(c.masterRoot, "/")+"/")
		uri = filepath.Base(uri)
		if found && c.masterRoot != "" {
			uri = below
		}
	}
	return join(c.base, uri)
}

func join(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, filepath.FromSlash(path))
}

// baseOf returns the folder that nodes_uri and classes_uri start from. options may be nil.
func baseOf(fsys source.FS, root string, options *yamldoc.Element) string {
	uri := options.Get("inventory_base_uri")
	if uri == nil || strings.HasPrefix(uri.Text, "/") || !source.IsFolder(fsys, join(root, uri.Text)) || has(fsys, root, targetsFolder) {
		return root
	}
	return join(root, uri.Text)
}

// foldersWithoutNodes hold classes, or made-up nodes that are no part of the model.
var foldersWithoutNodes = []string{FormulasFolder, "test", "tests", "example", "examples", "doc", "docs", "metadata", "templates", "node_modules"}

// FolderOfStrayNodes returns a folder beside the classes with files that list classes and are in no model, or "".
func (c *Config) FolderOfStrayNodes(fsys source.FS) string {
	children, _ := fsys.ReadDir(c.base)
	for _, child := range children {
		dir := filepath.Join(c.base, child.Name())
		if !source.IsFolder(fsys, dir) || source.Within(dir, c.ClassesFolder()) || reclass.SkipsFolder(child.Name()) || slices.Contains(foldersWithoutNodes, child.Name()) || IsRoot(fsys, dir) {
			continue
		}
		isCandidate := reclass.HasModelExtension
		if dir == c.NodesFolder() {
			isCandidate = func(name string) bool { return !strings.HasSuffix(name, ".md") }
		}
		if anyMatches(sample(fsys, dir, isCandidate), classList) {
			return dir
		}
	}
	return ""
}

// InOtherPillarRoot returns a pillar that matches a pattern and lies in a root beside that of a file, or "".
// The path starts at the folder of the roots.
func InOtherPillarRoot(fsys source.FS, file string, pattern *regexp.Regexp) string {
	own := filepath.Dir(file)
	for !HoldsPillarRoots(filepath.Dir(own)) && own != filepath.Dir(own) {
		own = filepath.Dir(own)
	}
	parent := filepath.Dir(own)
	if !HoldsPillarRoots(parent) || has(fsys, parent, TopFileName) {
		return ""
	}
	roots, _ := fsys.ReadDir(parent)
	if !slices.ContainsFunc(roots, func(root fs.DirEntry) bool { return has(fsys, filepath.Join(parent, root.Name()), TopFileName) }) {
		return ""
	}
	for _, other := range sample(fsys, parent, IsPillarName) {
		if !source.Within(own, other.Path) && pattern.MatchString(other.Text) {
			return filepath.ToSlash(strings.TrimPrefix(other.Path, parent+string(filepath.Separator)))
		}
	}
	return ""
}

// Renderer names the program that makes a node's values.
func (c *Config) Renderer() string {
	if c.Kind == Pillars {
		return "Salt"
	}
	return "reclass"
}

// ClassWord is what users call a file that nodes include.
func (c *Config) ClassWord() string {
	if c.Kind == Pillars {
		return "pillar"
	}
	return "class"
}
