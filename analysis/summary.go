package analysis

import (
	"k8s-pillar-ls/analysis/internal/dialect/sls"
	"k8s-pillar-ls/analysis/internal/lint"
	"k8s-pillar-ls/analysis/internal/model"
)

// A Summary says what was checked, and what could not be.
type Summary struct {
	Nodes int
	// DerivedNodes counts those of the nodes that have no file.
	DerivedNodes, FailingNodes      int
	Classes, UnusedClasses, Pillars int

	// Templates counts the states and files that were rendered, for each node.
	Templates int

	Errors, Warnings, Infos, Hints int
	Baselined                      int

	NotChecked NotChecked
	// OtherFailures says why each node fails that no finding names: the cause is outside the paths, or is a value that
	// only a registering machine will set.
	OtherFailures []NodeFailure
}

// NotChecked counts what the model does not allow to be checked.
type NotChecked struct {
	// PartialNodes lack a class that might set anything.
	PartialNodes int
	// References lead into absent classes.
	References     int
	AbsentFormulas []string
	// NodeEntries are those whose node's name does not resolve.
	NodeEntries  int
	SkippedFiles []SkippedFile
	// Templates says where a render has stopped for a reason that is not the pillar's.
	Templates []Remark
	// AbsentTemplates lists the formulas that are not at hand, if any other is.
	AbsentTemplates []string
}

// A SkippedFile was not checked.
type SkippedFile struct{ Path, Reason string }

// A NodeFailure is why one node does not render.
type NodeFailure struct {
	Node string
	Failure
}

func (s *Summary) addFindings(findings []*Finding, baselined int) {
	counts := [...]*int{Hint: &s.Hints, Info: &s.Infos, Warning: &s.Warnings, Error: &s.Errors}
	for _, f := range findings {
		*counts[f.Severity]++
	}
	s.Baselined += baselined
}

// addFiles returns those of the files that the config does not exclude.
func (s *Summary) addFiles(r *model.Resolution, files []*model.File) (counted []*model.File) {
	for _, file := range files {
		if r.Config.Excludes(file.Path) {
			continue
		}
		counted = append(counted, file)
		switch content := file.Content(); {
		case content.Skipped != "":
			s.NotChecked.SkippedFiles = append(s.NotChecked.SkippedFiles, SkippedFile{file.Path, content.Skipped})
		case content.IsPillar:
			s.Pillars++
		case file.Role == model.NodeFile || file.Role == model.TopFile:
		case r.HasMachines(file):
			s.Classes++
		default:
			s.Classes++
			s.UnusedClasses++
		}
	}
	return counted
}

func (s *Summary) addNodes(m checkedModel, machines []*model.Node) {
	explained := map[string]bool{}
	for _, f := range m.findings {
		if f.Severity == Error {
			for _, id := range f.Nodes() {
				explained[id] = true
			}
		}
	}
	mayRender, unchecked := m.Doubts(machines)
	for _, node := range machines {
		s.Nodes++
		if node.Origin != model.FromFile && node.Origin != sls.Target {
			s.DerivedNodes++
		}
		if node.Pillar.IsPartial() {
			s.NotChecked.PartialNodes++
		}
		if !m.Fails(node) || mayRender[node] {
			continue
		}
		s.FailingNodes++
		isExplained := explained[node.ID] || node.Master != nil && explained[node.Master.ID]
		if node.Pillar.Failure() != nil && !isExplained {
			s.OtherFailures = append(s.OtherFailures, NodeFailure{node.ID, *m.Failure(node)})
		}
	}
	s.addTemplates(m.deployments.CoverageOf(machines))
	s.NotChecked.References += lint.UnknownReferences(machines) + unchecked
	s.NotChecked.NodeEntries += m.Underived()
	s.NotChecked.AbsentFormulas = append(s.NotChecked.AbsentFormulas, m.AbsentFormulas()...)
}

func (s *Summary) addTemplates(coverage lint.Coverage) {
	s.Templates += coverage.Rendered
	for _, reason := range coverage.Skipped {
		s.NotChecked.Templates = append(s.NotChecked.Templates, Remark{Span: reason.Span, Text: reason.Message})
	}
	for _, unusable := range coverage.Unusable {
		s.NotChecked.SkippedFiles = append(s.NotChecked.SkippedFiles, SkippedFile{unusable.File, unusable.Reason})
	}
	s.NotChecked.AbsentTemplates = append(s.NotChecked.AbsentTemplates, coverage.Absent...)
}
