package ide

import (
	"cmp"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/dialect/salt"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/analysis/internal/yamldoc"
)

// SymbolKind says what a symbol is.
type SymbolKind uint8

// The kinds.
const (
	KeySymbol SymbolKind = iota
	MappingSymbol
	ListSymbol
	ParameterSymbol
	ClassSymbol
	NodeSymbol
)

// A Symbol is something with a name and a place. It never holds a value.
type Symbol struct {
	Name, Container string
	Kind            SymbolKind
	// Span covers all of it, and NameSpan its name.
	Span, NameSpan source.Span
	Children       []Symbol
}

// Outline returns a file's keys and class names as a tree.
func Outline(content *model.Content) []Symbol {
	symbols := keySymbols(content.Doc.Root, "")
	for i := range symbols {
		for _, entry := range content.Entity.Classes {
			if span := entry.Element.Span(); symbols[i].Name == "classes" && symbols[i].Span.Touches(span.Start) {
				symbols[i].Children = append(symbols[i].Children, Symbol{Name: entry.Name, Container: "classes", Kind: ClassSymbol, Span: span, NameSpan: span})
			}
		}
	}
	return symbols
}

func keySymbols(mapping *yamldoc.Element, container string) []Symbol {
	var symbols []Symbol
	for key, value := range mapping.Written() {
		// Editors refuse a symbol without a name.
		name := cmp.Or(strings.TrimSpace(key.Text), `""`)
		symbol := Symbol{Name: name, Container: container, Span: yamldoc.Pair{Key: key, Value: value}.Span(), NameSpan: key.Span()}
		switch {
		case container == salt.Param:
			symbol.Kind = ParameterSymbol
		case value.Kind == yamldoc.Map:
			symbol.Kind = MappingSymbol
		case value.Kind == yamldoc.List:
			symbol.Kind = ListSymbol
		}
		symbol.Children = keySymbols(value, name)
		symbols = append(symbols, symbol)
	}
	return symbols
}

const maxSymbols = 256

// FindSymbols returns the classes, nodes and parameters whose name has the letters of query, the closest first.
func FindSymbols(report *model.Resolution, query string) []Symbol {
	// The ranks are: the name itself, a part of it, and just its letters.
	var ranks [3][]Symbol
	add := func(name, container string, kind SymbolKind, span source.Span) {
		if !hasSubsequence(name, query) {
			return
		}
		rank := 2
		if name == query {
			rank = 0
		} else if strings.Contains(name, query) {
			rank = 1
		}
		if len(ranks[rank]) < maxSymbols {
			ranks[rank] = append(ranks[rank], Symbol{Name: name, Container: container, Kind: kind, Span: span, NameSpan: span})
		}
	}
	for _, node := range report.Machines {
		add(node.ID, node.Cluster, NodeSymbol, node.Place)
	}
	for _, file := range report.Files() {
		if file.Role == model.ClassFile {
			add(file.Name, "", ClassSymbol, file.Source().Span(0, 0))
		}
	}
	for _, file := range report.Files() {
		content := file.Content()
		if content.Entity == nil {
			continue
		}
		for key := range content.Parameters().Get(salt.Param).Pairs() {
			add(content.Options.KeyName(key), file.Name, ParameterSymbol, key.Span())
		}
		salt.WalkStorage(content, func(path []string, step yamldoc.Step) {
			if step.Key != nil && salt.IsStorageParams(path[:len(path)-1]) {
				add(path[len(path)-1], file.Name, ParameterSymbol, step.Key.Span())
			}
		})
	}
	symbols := slices.Concat(ranks[:]...)
	return symbols[:min(len(symbols), maxSymbols)]
}
