package lint

import (
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/kubernetes"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/yamldoc"
)

// An applicationIndex says which formulas the files of a model list as applications.
type applicationIndex struct {
	// names are those under which a pillar is surely a formula's.
	names     []string
	positions map[string]int
	// byFile is by ID.
	byFile []listedApplications
}

type listedApplications struct {
	positions []int
	removes   bool
}

func (r *run) applications() *applicationIndex {
	return r.recall(nil, "applications", revised, func(own *pass) any {
		own.require(keepsApplications)
		index := &applicationIndex{positions: map[string]int{}, byFile: make([]listedApplications, r.IDLimit())}
		index.add(kubernetes.Formula)
		for _, file := range r.Files() {
			listed := &index.byFile[file.ID]
			for _, name := range applicationsOf(file) {
				listed.positions = append(listed.positions, index.add(formulaOfApplication(name)))
				listed.removes = listed.removes || strings.HasPrefix(name, "~")
			}
		}
		return index
	}).value.(*applicationIndex)
}

func (x *applicationIndex) add(formula string) (position int) {
	if _, isKnown := x.positions[formula]; !isKnown {
		x.positions[formula] = len(x.names)
		x.names = append(x.names, formula)
	}
	return x.positions[formula]
}

// formulaOfApplication allows for an application that is one state of a formula.
func formulaOfApplication(name string) string {
	formula, _, _ := strings.Cut(strings.TrimPrefix(name, "~"), ".")
	return formula
}

// mark notes, for each of the names, whether a node has it. It returns false if none of the node's files has a list.
func (x *applicationIndex) mark(node *NodePass, isListed []bool) (hasList bool) {
	clear(isListed)
	removes := false
	take := func(id model.FileID) {
		if int(id) >= len(x.byFile) {
			return
		}
		for _, position := range x.byFile[id].positions {
			isListed[position], hasList = true, true
		}
		removes = removes || x.byFile[id].removes
	}
	for _, id := range node.node.Pillar.Numbers() {
		take(id)
	}
	if node.Origin() == model.FromFile {
		take(node.run.File(node.node.Place.File.Path).ID)
	}
	// Only a removal makes the order matter, which is dear to follow.
	if removes {
		clear(isListed)
		for _, name := range node.node.Pillar.Applications() {
			if position, isKnown := x.positions[formulaOfApplication(name)]; isKnown {
				isListed[position] = true
			}
		}
	}
	return hasList
}

// applicationsOf returns what a file lists, as it is written. file may be nil.
func applicationsOf(file *model.File) (names []string) {
	if file == nil || file.Content().IsPillar {
		return nil
	}
	for item := range file.Content().Doc.Root.Get("applications").Items() {
		if item.Kind == yamldoc.String {
			names = append(names, item.Text)
		}
	}
	return names
}

func keepsApplications(now *run) bool {
	return !slices.ContainsFunc(now.Delta.Files, func(change model.FileChange) bool {
		return !slices.Equal(applicationsOf(change.Before), applicationsOf(change.After))
	})
}
