package reclass

import (
	"path"
	"strings"
)

// HasModelExtension reports whether reclass reads a file of this name.
func HasModelExtension(name string) bool {
	return strings.HasSuffix(name, ".yml") || strings.HasSuffix(name, ".yaml")
}

// SkipsFolder reports whether reclass leaves a folder of this name out of its scan.
func SkipsFolder(name string) bool {
	return strings.HasPrefix(name, ".") || name == "CVS" || name == "SCCS"
}

// ClassName returns the name of the class at a slash-separated path below the classes folder.
func ClassName(relative string) string {
	return strings.ReplaceAll(strings.TrimSuffix(trimExtension(relative), "/init"), "/", ".")
}

// NodeName returns the name of the node at a slash-separated path below the nodes folder.
func (o *Options) NodeName(relative string) string {
	relative = trimExtension(relative)
	if o.ComposeNodeName && !strings.HasPrefix(relative, "_") {
		return strings.ReplaceAll(relative, "/", ".")
	}
	return path.Base(relative)
}

// NodePathName returns what class_mappings_match_path matches for the node at a path below the nodes folder.
func (o *Options) NodePathName(relative string) string {
	if !o.ComposeNodeName && !strings.Contains(relative, "/") && o.Engine != Rust {
		return "./" + trimExtension(relative)
	}
	return trimExtension(relative)
}

func trimExtension(relative string) string {
	if extension := path.Ext(relative); strings.TrimLeft(path.Base(relative), ".") != extension[1:] {
		return strings.TrimSuffix(relative, extension)
	}
	return relative
}

// absoluteName resolves a class entry with leading dots against the name of the class or node that lists it.
func absoluteName(includer, entry string) string {
	rest := strings.TrimLeft(entry, ".")
	dots := len(entry) - len(rest)
	if dots == 0 {
		return entry
	}
	parts := strings.Split(includer, ".")
	if parent := strings.Join(parts[:max(len(parts)-dots, 0)], "."); parent != "" {
		return parent + "." + rest
	}
	return rest
}

// IsPattern reports whether a class entry stands for all classes that fit it.
func (o *Options) IsPattern(name string) bool {
	return o.HasWildcards && strings.ContainsAny(name, "*?[")
}

// asGoPattern also hides the slash, which only for Go is special.
var asGoPattern = strings.NewReplacer("[!", "[^", `\`, `\\`, "/", "\x00")

// Fits reports whether a name fits a pattern, as in Python's fnmatch.
func Fits(pattern, name string) bool {
	fits, _ := path.Match(asGoPattern.Replace(pattern), strings.ReplaceAll(name, "/", "\x00")) // a faulty pattern fits nothing
	return fits
}
