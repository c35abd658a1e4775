package lint

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"k8s-pillar-ls/analysis/internal/config"
	"k8s-pillar-ls/analysis/internal/dialect/salt"
	"k8s-pillar-ls/analysis/internal/finding"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/secret"
	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/internal/suggest"
	"k8s-pillar-ls/internal/words"
)

var missingClasses = &Rule{
	Name:     "missing-classes",
	Severity: finding.Info,
	Summary:  "a whole tree of classes is absent from the checkout",
	Model:    checkTreesArePresent,
}

func checkTreesArePresent(p *ModelPass) {
	absent := p.run.absences()
	for _, reason := range slices.Sorted(maps.Keys(absent.awaited)) {
		reportAwaited(p, reason, absent.awaited[reason])
	}
	if absent.system.first.File != nil {
		f := p.Report(absent.system.first, "classes/system is empty or absent, so nothing that depends on it can be checked", "run git submodule update --init")
		f.Severity, f.Subject, f.IsEverywhere = finding.Error, "system", true
		absent.system.affect(f)
	}
	if absent.service.first.File == nil {
		return
	}
	installed, formulas := salt.Formulas(p.Model), slices.Sorted(maps.Keys(absent.formulas))
	what := "the service classes of " + words.List(formulas, len(formulas)) + " are"
	if len(installed) == 0 {
		what = "classes/service is"
	}
	remedy := "get the formulas as k8s-pillar-ls formulas says, or list your checkouts under formulas in " + config.FileName
	f := p.Report(absent.service.first, what+" absent, so values that those formulas supply are not checked", remedy)
	f.Subject, f.IsEverywhere = "service", true
	absent.service.affect(f)
	for _, formula := range formulas {
		if nearest := suggest.Nearest(formula, maps.Keys(installed)); nearest != "" {
			f.Related = append(f.Related, finding.Related{Span: absent.formulas[formula], Message: fmt.Sprintf("is %s a slip for %s?", formula, nearest)})
		}
	}
}

func reportAwaited(p *ModelPass, reason string, awaited *absence) {
	names := slices.Compact(slices.Sorted(slices.Values(awaited.classes)))
	message := fmt.Sprintf("%s is absent, since %s, so what depends on it is not checked", names[0], reason)
	if len(names) > 1 {
		message += "; the same goes for " + words.List(names[1:], 3)
	}
	f := p.Report(awaited.first, message, "")
	f.Subject, f.IsEverywhere = reason, true
	awaited.affect(f)
}

// AbsentFormulas returns the formulas whose service classes are wanted but not there, sorted.
func (r *Result) AbsentFormulas() []string {
	return slices.Sorted(maps.Keys(r.run.absences().formulas))
}

// absences says which trees some nodes ask for in vain.
type absences struct {
	service, system absence
	// awaited holds the classes that are absent for a reason, by that.
	awaited map[string]*absence
	// formulas holds the first entry that asks for each.
	formulas map[string]source.Span
	slips    []slip
}

// An absence gathers the nodes that lack one tree, and the first entry that asks for it.
type absence struct {
	first source.Span
	nodes []finding.NodeIDs
	// classes is filled only for those that are awaited.
	classes []string
}

func (a *absences) awaiting(reason string) *absence {
	if a.awaited == nil {
		a.awaited = map[string]*absence{}
	}
	a.awaited[reason] = cmp.Or(a.awaited[reason], new(absence))
	return a.awaited[reason]
}

func (a *absence) affect(f *finding.Finding) {
	for _, nodes := range a.nodes {
		f.Affects(nodes)
	}
}

func (a *absence) join(other absence) {
	a.first, a.nodes = earliest(a.first, other.first), append(a.nodes, other.nodes...)
	a.classes = append(a.classes, other.classes...)
}

// A slip is a mistyped formula name that the options tell reclass to pass over.
type slip struct {
	class, meant string
	span         source.Span
	nodes        []string
}

func earliest(a, b source.Span) source.Span {
	if a.File == nil || b.File != nil && b.Compare(a) < 0 {
		return b
	}
	return a
}

func (r *run) findAbsences() *absences {
	all := &absences{formulas: map[string]source.Span{}}
	meantClasses := new(sync.Map)
	for _, m := range r.eachCluster(context.Background(), nil, "absences", func(p *ClusterPass) any { return absencesIn(p, meantClasses) }) {
		own := m.value.(*absences)
		all.service.join(own.service)
		all.system.join(own.system)
		for reason, awaited := range own.awaited {
			all.awaiting(reason).join(*awaited)
		}
		all.slips = append(all.slips, own.slips...)
		for formula, span := range own.formulas {
			all.formulas[formula] = earliest(all.formulas[formula], span)
		}
	}
	return all
}

func absencesIn(p *ClusterPass, meantClasses *sync.Map) *absences {
	m, hasMachines := p.run.Model, len(p.run.Machines) > 0
	p.require(func(now *run) bool {
		return len(now.Machines) > 0 == hasMachines && !slices.ContainsFunc(now.Delta.Classes, func(class string) bool { return salt.FormulaOf(class) != "" })
	})
	found := &absences{formulas: map[string]source.Span{}}
	ids := map[*absence][]string{}
	for _, node := range p.nodes {
		for _, include := range node.Pillar.Absent() {
			span, formula := node.SpanOf(include), salt.FormulaOf(include.Name)
			p.pointInto(span.File)
			meant, isKnown := meantClasses.Load(include.Name)
			if !isKnown {
				meant = salt.MeantServiceClass(m, include.Name)
				meantClasses.Store(include.Name, meant)
			}
			tree := &found.system
			switch reason := m.Absence(include.Name).Reason; {
			case m.File(span.File.Path).Role == model.LooseFile:
				continue
			case reason != "":
				tree = found.awaiting(reason)
				tree.classes = append(tree.classes, shownName(include))
				p.require(func(now *run) bool { return now.Absence(include.Name).Reason == reason })
			case formula == "":
			case meant != "" && !include.IsSecret:
				found.slips = append(found.slips, slip{include.Name, meant.(string), span, node.AppendIDs(nil)})
				continue
			case !node.IsMachine() && hasMachines:
				continue
			default:
				if include.IsSecret {
					formula = secret.Mask
				}
				tree, found.formulas[formula] = &found.service, earliest(found.formulas[formula], span)
			}
			tree.first = earliest(tree.first, span)
			ids[tree] = node.AppendIDs(ids[tree])
		}
	}
	for tree, nodes := range ids {
		tree.nodes = []finding.NodeIDs{slices.Clone(slices.Compact(nodes))}
	}
	return found
}

func shownName(include reclass.Include) string {
	if include.IsSecret {
		return secret.Mask
	}
	return include.Name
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
