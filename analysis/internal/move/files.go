package move

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"k8s-pillar-ls/analysis/internal/dialect/salt"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/source"
)

// add takes a file or a folder into the move, if it is or holds classes.
func (m *mover) add(path Path) error {
	if path.From == path.To || path.From == m.ClassFolder() || !source.Within(m.ClassFolder(), path.From) {
		return nil
	}
	hasClasses := false
	for _, file := range m.Files() {
		if file.Role != model.ClassFile || !source.Within(path.From, file.Path) {
			continue
		}
		hasClasses = true
		if err := m.addClass(file, path.To+file.Path[len(path.From):]); err != nil {
			return err
		}
	}
	if !hasClasses || !source.IsFolder(m.FS, path.From) {
		return nil
	}
	if prefix := m.classAt(filepath.Join(path.To, "init.yml")); prefix != "" {
		m.folders = append(m.folders, Class{m.classAt(filepath.Join(path.From, "init.yml")) + ".", prefix + "."})
	}
	return m.addOthers(path)
}

// classAt returns the name that a file at path would have as a class, or "".
func (m *mover) classAt(path string) string {
	relative, isBelow := strings.CutPrefix(path, m.ClassFolder()+string(filepath.Separator))
	if !isBelow || !m.Covers(path) {
		return ""
	}
	return reclass.ClassName(m.Config.ClassPrefix + filepath.ToSlash(relative))
}

func (m *mover) addClass(file *model.File, target string) error {
	name := m.classAt(target)
	switch other := m.Class(name); {
	case m.Class(file.Name) != file:
		return fmt.Errorf("two files are class %s; remove one first", file.Name)
	case len(m.Namesakes(file.Path)) > 1:
		return fmt.Errorf("%s is reached through a link, which would not follow", m.Config.Relative(file.Path))
	case name != file.Name && salt.WritesClass(m.Machines, file.Name):
		return fmt.Errorf("the Salt master writes what machines register into %s, and would go on doing so", file.Name)
	case other != nil && other != file:
		return fmt.Errorf("class %s exists already, in %s", name, m.Config.Relative(other.Path))
	}
	if name != "" && name != file.Name {
		if err := requireClassName(name); err != nil {
			return err
		}
	}
	for old, taken := range m.names {
		if taken == name && name != "" && old != file.Name {
			return fmt.Errorf("%s and %s would both be class %s", old, file.Name, name)
		}
	}
	m.names[file.Name] = name
	return m.addTarget(file.Path, target)
}

func (m *mover) addTarget(path, target string) error {
	if _, err := m.FS.Stat(target); err == nil {
		return fmt.Errorf("%s exists already", m.Config.Relative(target))
	}
	m.targets[path] = target
	return nil
}

// addOthers takes along what a folder holds besides classes, such as a README.
func (m *mover) addOthers(folder Path) error {
	children, err := m.FS.ReadDir(folder.From)
	if err != nil {
		return fmt.Errorf("%s cannot be read: %s", m.Config.Relative(folder.From), source.Reason(err))
	}
	m.wholeFolders = append(m.wholeFolders, folder.From)
	for _, child := range children {
		path := Path{filepath.Join(folder.From, child.Name()), filepath.Join(folder.To, child.Name())}
		switch {
		case child.Name() == ".git":
			err = fmt.Errorf("%s is a git checkout of its own, which only git can move", m.Config.Relative(folder.From))
		case child.Type()&fs.ModeSymlink != 0:
			err = fmt.Errorf("%s is a link, which may lead nowhere from its new place", m.Config.Relative(path.From))
		case child.IsDir():
			err = m.addOthers(path)
		case m.targets[path.From] == "":
			err = m.addOther(path)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (m *mover) addOther(path Path) error {
	text, err := m.FS.ReadFile(path.From)
	if err != nil {
		return fmt.Errorf("%s cannot be read: %s", m.Config.Relative(path.From), source.Reason(err))
	}
	m.others = append(m.others, source.NewFile(path.From, text))
	return m.addTarget(path.From, path.To)
}
