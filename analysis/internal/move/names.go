package move

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/analysis/internal/yamldoc"
	"k8s-pillar-ls/internal/suggest"
)

const (
	// anyPart, in both names of a move, stands for any one part of a name.
	anyPart = "*"
	// initPart, at the end of a name, means a folder's own class without the rest of the folder.
	initPart = ".init"
)

// Names plans to give a class a new name, and with it every class whose name goes on from the old one.
func Names(ctx context.Context, r *model.Resolution, old, name string) (*Plan, error) {
	switch {
	case old == name:
		return nil, errors.New("the two names are the same")
	case strings.Count(old, anyPart) != strings.Count(name, anyPart):
		return nil, errors.New("each * of one name needs a * in the other")
	}
	if err := requireClassName(strings.ReplaceAll(name, anyPart, "x")); err != nil {
		return nil, err
	}
	if prefix := strings.ReplaceAll(r.Config.ClassPrefix, "/", "."); !strings.HasPrefix(old, prefix) || !strings.HasPrefix(name, prefix) {
		return nil, fmt.Errorf("both names must start with %q, as the classes of this library do", prefix)
	}
	var paths []Path
	for _, class := range expand(r.Model, old, name) {
		found, err := pathsOf(r.Model, class)
		if err != nil {
			return nil, err
		}
		paths = append(paths, found...)
	}
	if len(paths) == 0 {
		return nil, fmt.Errorf("there is no such class, and no such folder of classes%s", suggest.DidYouMean(suggest.Several(old, slices.Values(Movable(r.Model)))))
	}
	return Paths(ctx, r, paths)
}

// Movable returns the names of the classes and of their folders, in order.
func Movable(m *model.Model) []string {
	var names []string
	for name := range m.ClassNames() {
		for end := len(name); end > 0; end = strings.LastIndex(name[:end], ".") {
			names = append(names, name[:end])
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

var className = regexp.MustCompile(`^[\pL\pN_][\pL\pN_+@-]*(?:\.[\pL\pN_+@-]+)*$`)

func requireClassName(name string) error {
	if !className.MatchString(name) || !yamldoc.IsPlainString(name) {
		return fmt.Errorf("%q cannot name a class; use letters, digits, _ and -, with dots between the folders, and no word that YAML reads as a number or boolean", name)
	}
	return nil
}

// expand returns the moves that two names with * in them stand for.
func expand(m *model.Model, old, name string) []Class {
	if !strings.Contains(old, anyPart) {
		return []Class{{old, name}}
	}
	pattern := regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(old), regexp.QuoteMeta(anyPart), `([^.]*)`) + "$")
	var classes []Class
	for _, candidate := range Movable(m) {
		parts := pattern.FindStringSubmatch(candidate)
		if parts == nil {
			continue
		}
		class := Class{candidate, name}
		for _, part := range parts[1:] {
			class.New = strings.Replace(class.New, anyPart, part, 1)
		}
		classes = append(classes, class)
	}
	return classes
}

// pathsOf returns the folder and the files that a name covers.
func pathsOf(m *model.Model, class Class) ([]Path, error) {
	folder := Path{m.ClassFolder(strings.Split(class.Old, ".")...), m.ClassFolder(strings.Split(class.New, ".")...)}
	var paths []Path
	for _, file := range m.Files() {
		isCovered := strings.HasPrefix(file.Name+".", class.Old+".") || isOwnClassOf(file, class.Old)
		switch {
		case file.Role != model.ClassFile || !isCovered:
		case !source.Within(m.ClassFolder(), file.Path):
			return nil, fmt.Errorf("%s comes from %s, which is not among the model's own classes", file.Name, m.Config.Relative(file.Path))
		case !source.Within(folder.From, file.Path):
			paths = append(paths, Path{file.Path, folder.To + filepath.FromSlash(file.Relative[len(class.Old):])})
		case !slices.Contains(paths, folder):
			paths = append(paths, folder)
		}
	}
	return paths, nil
}

// isOwnClassOf reports whether a name that ends in init spells out a file.
func isOwnClassOf(file *model.File, name string) bool {
	return name == file.Name+initPart && strings.HasPrefix(file.Relative[len(file.Name):], "/init.")
}
