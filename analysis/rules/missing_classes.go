package rules

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/config"
	"k8s-pillar-ls/analysis/finding"
	"k8s-pillar-ls/analysis/model"
	"k8s-pillar-ls/analysis/reclass"
	"k8s-pillar-ls/analysis/secret"
	"k8s-pillar-ls/analysis/source"
	"k8s-pillar-ls/analysis/suggest"
	"k8s-pillar-ls/analysis/words"
)

// absentClasses says which trees the model's classes ask for in vain.
type absentClasses struct {
	formulas map[string]source.Span
	// service and system are set when that whole tree is absent.
	service, system bool
}

// AbsentFormulas returns the formulas whose service classes are wanted but not there, sorted.
func (r *Result) AbsentFormulas() []string { return slices.Sorted(maps.Keys(r.absent.formulas)) }

// An absence gathers the nodes that lack one tree, and the first entry that asks for it.
type absence struct {
	first source.Span
	nodes []*model.Node
}

func earliest(a, b source.Span) source.Span {
	if a.File == nil || b.Compare(a) < 0 {
		return b
	}
	return a
}

func (r *Result) reportAbsentClasses(found *collector) {
	var service, system absence
	r.absent.formulas = map[string]source.Span{}
	for _, node := range r.All {
		for _, include := range node.Pillar.Absent() {
			span := node.SpanOf(include)
			tree := &system
			switch rest, isService := strings.CutPrefix(include.Name, "service."); {
			case r.File(span.File.Path).Role == model.LooseFile:
				continue
			case isService && !include.IsSecret && r.MeantServiceClass(include.Name) != "":
				found.add(skippedSlip(include.Name, r.MeantServiceClass(include.Name), span), node)
				continue
			case isService && (node.IsMachine() || len(r.Machines) == 0):
				formula, _, _ := strings.Cut(rest, ".")
				if include.IsSecret {
					formula = secret.Mask
				}
				tree, r.absent.formulas[formula] = &service, earliest(r.absent.formulas[formula], span)
			case isService:
				continue
			}
			tree.first = earliest(tree.first, span)
			if len(tree.nodes) == 0 || tree.nodes[len(tree.nodes)-1] != node {
				tree.nodes = append(tree.nodes, node)
			}
		}
	}

	r.absent.system = system.nodes != nil
	if r.absent.system {
		f := finding.New(finding.MissingClasses, system.first, "classes/system is empty or absent, so nothing that depends on it can be checked",
			"run git submodule update --init")
		f.Severity, f.Subject = finding.Error, "system"
		found.add(f, system.nodes...)
	}
	if service.nodes != nil {
		found.add(r.absentFormulasFinding(service.first), service.nodes...)
	}
}

// skippedSlip is about a mistyped formula name that the options tell reclass to pass over.
func skippedSlip(class, meant string, at source.Span) *finding.Finding {
	f := finding.New(string(reclass.ClassNotFound), at, fmt.Sprintf("class %s does not exist, and reclass skips it without a word", class), "")
	f.Severity, f.Subject = finding.Warning, class
	suggestClass(f, class, meant)
	return f
}

func (r *Result) absentFormulasFinding(at source.Span) *finding.Finding {
	installed, formulas := r.Formulas(), r.AbsentFormulas()
	what := "the service classes of " + words.List(formulas, len(formulas)) + " are"
	r.absent.service = len(installed) == 0
	if r.absent.service {
		what = "classes/service is"
	}
	f := finding.New(finding.MissingClasses, at, what+" absent, so values that those formulas supply are not checked",
		"list checkouts of the formulas under formulas in "+config.FileName)
	f.Subject = "service"
	for _, formula := range formulas {
		if nearest := suggest.Nearest(formula, slices.Values(installed)); nearest != "" {
			f.Related = append(f.Related, finding.Related{Span: r.absent.formulas[formula], Message: fmt.Sprintf("is %s a slip for %s?", formula, nearest)})
		}
	}
	return f
}

// UnknownReferences counts the references that could not be checked because classes are absent or unreadable.
func UnknownReferences(nodes []*model.Node) int {
	unknown := map[*reclass.Reference]bool{}
	for _, node := range nodes {
		for i := range node.Pillar.Problems {
			if problem := &node.Pillar.Problems[i]; problem.HeldBack && problem.Path != nil && node.Pillar.MayLack(problem.Path...) {
				unknown[problem.Reference] = true
			}
		}
	}
	return len(unknown)
}
