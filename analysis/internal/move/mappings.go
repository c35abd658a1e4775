package move

import (
	"regexp"

	"k8s-pillar-ls/analysis/internal/dialect/salt"
	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/analysis/internal/yamldoc"
)

const mappingsOption = "class_mappings"

// followMappings follows the classes in reclass's class_mappings: those of the settings files, and of a Salt master.
func (m *mover) followMappings() {
	for _, file := range m.settingsFiles() {
		root := yamldoc.Parse(file).Root
		m.followMappingsIn(root.Get(mappingsOption))
		m.followMappingsIn(root.Get("reclass", mappingsOption))
	}
	for _, file := range m.Files() {
		m.followMappingsIn(file.Content().Parameters().Get(salt.MasterMappingsPath...))
	}
}

func (m *mover) settingsFiles() (files []*source.File) {
	for _, path := range m.Config.Files() {
		if text, err := m.FS.ReadFile(path); err == nil {
			files = append(files, source.NewFile(path, text))
		}
	}
	return files
}

func (m *mover) followMappingsIn(list *yamldoc.Element) {
	if list != nil && list.IsScalar() {
		m.followWords(list, 1)
	}
	for item := range list.Items() {
		if classes := item.Target().Get("class"); classes != nil {
			m.followWords(classes, 0)
		} else {
			m.followWords(item.Target(), 1)
		}
	}
}

var word = regexp.MustCompile(`[^\s'"]+`)

// followWords takes each word of a string for a class, but for the first few, which say what nodes are meant.
func (m *mover) followWords(text *yamldoc.Element, skipped int) {
	for i, at := range word.FindAllStringIndex(text.Text, -1) {
		class := text.Text[at[0]:at[1]]
		if name := m.renamed(class); i >= skipped && name != class && name != "" {
			m.respell(text.TextSpan(at[0], at[1]), name)
		}
	}
}
