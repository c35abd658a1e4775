package migrate

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"k8s-pillar-ls/analysis/internal/config"
	"k8s-pillar-ls/analysis/internal/display"
	"k8s-pillar-ls/analysis/internal/kubernetes"
	"k8s-pillar-ls/analysis/internal/lint"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/internal/words"
)

// A Migration is a verified plan, with what the user should know of it.
type Migration struct {
	*Plan
	// Submodules maps each changed file that belongs to a git submodule to that one's folder.
	Submodules map[string]string
	// ToSupply holds the template errors, and the network findings that the migrated model has and this one has not. Its lines are the new ones.
	ToSupply []Remark
	// Failing lists the machines that seem to mean the same as before, but lack a class or make the target's formula fail.
	Failing []string
	// caveats are about the model as a whole.
	caveats []string
	before  *model.Resolution
}

// Run plans a migration. It fails when ctx ends, when something beyond the model's values is in the way, and with a *UndecidedError.
func Run(ctx context.Context, r *lint.Result, request Request) (*Migration, error) {
	plan, err := makePlan(ctx, r.Resolution, r.Layouts, request)
	if err != nil {
		return nil, err
	}
	m := &Migration{Plan: plan, before: r.Resolution, Submodules: map[string]string{}}
	for _, rewrite := range plan.Rewrites {
		if folder := submoduleOf(r, rewrite.File.Path); folder != "" {
			m.Submodules[rewrite.File.Path] = folder
		}
	}
	if len(plan.Rewrites) == 0 {
		return m, nil
	}
	around := r.Surroundings()
	if err := cmp.Or(around.RequireUnshared(plan.Rewrites), m.requireNoMention(around)); err != nil {
		return nil, err
	}
	if err := m.proveOtherFormulas(ctx); err != nil {
		return nil, err
	}
	m.caveats = caveatsOf(r, plan)
	m.setAsideIncomplete()
	m.noteScripts(around)
	migrated, err := lint.Check(ctx, plan.after, r)
	if err != nil {
		return nil, err
	}
	known := map[[2]string]bool{}
	for _, f := range r.NetworkFaults() {
		known[[2]string{f.Span.File.Path, f.Message}] = true
	}
	for _, f := range migrated.NetworkFaults() {
		if !known[[2]string{f.Span.File.Path, f.Message}] {
			m.ToSupply = append(m.ToSupply, Remark{Span: f.Span, Text: f.Text()})
		}
	}
	return m, m.renderTemplates(ctx, r.Layouts)
}

// setAsideIncomplete takes the machines that lack a class from the verified ones, since that class may choose another CNI.
func (m *Migration) setAsideIncomplete() {
	isMissingClass := func(problem reclass.Problem) bool { return problem.Kind == reclass.ClassNotFound }
	var verified, incomplete []string
	for _, id := range m.Verified {
		if node := m.after.Machine(id); node != nil && slices.ContainsFunc(node.Pillar.Problems, isMissingClass) {
			incomplete = append(incomplete, id)
		} else {
			verified = append(verified, id)
		}
	}
	m.Verified, m.Failing = verified, incomplete
	if incomplete != nil {
		m.caveats = append(m.caveats, fmt.Sprintf("Not verified, because they lack a class: %s. If you add it, migrate again before you deploy.", words.List(incomplete, 3)))
	}
}

func caveatsOf(r *lint.Result, plan *Plan) []string {
	var caveats []string
	switch fixed := r.Layouts.Fixed; {
	case r.Layouts.OldFormula != "":
		caveats = append(caveats, "The installed formula still reads engine; upgrade it before you deploy this.")
	case fixed != "" && !slices.Contains(plan.Targets, fixed) && r.Config.Layout != "":
		caveats = append(caveats, fmt.Sprintf("%s still says layout: %s; change that too.", config.FileName, fixed))
	case fixed != "" && !slices.Contains(plan.Targets, fixed):
		caveats = append(caveats, fmt.Sprintf("The installed formula reads the %s layout; replace it before you deploy this.", fixed))
	}
	if slices.ContainsFunc(r.Machines, func(node *model.Node) bool {
		return kubernetes.ReadSwitches(node.Pillar.Get(kubernetes.Path(kubernetes.Pool)...)).Engine.Text() == kubernetes.OpenContrail && slices.Contains(plan.Verified, node.ID)
	}) {
		caveats = append(caveats, "These formulas also run kube-proxy on opencontrail nodes, where the oldest ones left it off.")
	}
	if slices.Contains(r.AbsentFormulas(), kubernetes.Formula) {
		caveats = append(caveats, "The formula's own service classes are not in the checkout, so the settings that they add were not compared.")
	}
	if r.Underived() > 0 {
		caveats = append(caveats, fmt.Sprintf("Not verified: reclass:storage entries whose node name does not resolve: %d.", r.Underived()))
	}
	if pillars := slices.DeleteFunc(slices.Clone(plan.Rewrites), func(rewrite source.Rewrite) bool {
		return !r.File(rewrite.File.Path).Content().IsPillar || r.Config.Kind == config.Pillars
	}); len(pillars) > 1 {
		caveats = append(caveats, "Each pillar was verified alone. If top.sls gives a minion several that choose a CNI, review how they merge.")
	}
	return caveats
}

// Summary says in a few lines what the migration does and leaves. show spells a path.
func (m *Migration) Summary(show func(path string) string, written bool) []string {
	var lines []string
	section := func(title string, items []string) {
		if len(items) > 0 {
			lines = append(lines, title)
		}
		for _, item := range items {
			lines = append(lines, "  "+item)
		}
	}
	remarks := func(list []Remark) (items []string) {
		for _, remark := range list {
			items = append(items, fmt.Sprintf("%s:%d: %s", show(remark.Span.File.Path), remark.Span.Line(), remark.Text))
		}
		return items
	}

	switch verb := map[bool]string{true: "Migrated", false: "This migrates"}[written]; {
	case len(m.Rewrites) > 0:
		lines = append(lines, fmt.Sprintf("%s %s to the %s layout.", verb, words.Count(len(m.Rewrites), "file"), m.targetNames()))
		for _, target := range m.Targets {
			lines = append(lines, fmt.Sprintf("The %s layout is read by %s.", target, target.Formulas()))
		}
		lines = append(lines, fmt.Sprintf("Verified %s: each runs the same CNIs with the same settings, and nothing else differs.", words.Count(len(m.Verified), "node")))
		if len(m.Verified) == 0 && len(m.Failing) > 0 {
			lines = lines[:len(lines)-1]
		} else if len(m.Verified) == 0 {
			lines[len(lines)-1] = "Verified 0 nodes, since none includes these classes; each class alone means the same as before."
		}
	case m.IsComplete():
		lines = append(lines, "Nothing to migrate.")
	default:
		lines = append(lines, "Nothing was migrated.")
	}
	lines = append(lines, m.caveats...)
	var inSubmodules, outOfReach []string
	for _, path := range slices.Sorted(maps.Keys(m.Submodules)) {
		inSubmodules = append(inSubmodules, fmt.Sprintf("%s (in %s)", show(path), show(m.Submodules[path])))
	}
	for _, path := range m.OutOfReach {
		outOfReach = append(outOfReach, show(path))
	}
	section("These belong to a git submodule, and need a commit there:", inSubmodules)
	section("Out of reach behind a link; upgrade or migrate them where they live:", outOfReach)
	section("Left alone:", remarks(m.Obstacles))
	section("You must still supply or decide:", remarks(m.ToSupply))
	section("Note:", remarks(m.Notes))
	return lines
}

// Patch returns one of the rewrites as a unified diff. Its context stops short of any line that may hold a secret.
// show spells the path, which is that of the file behind any link.
func (m *Migration) Patch(rewrite source.Rewrite, show func(path string) string) (patch string, hasContext bool) {
	path := rewrite.File.Path
	if names := m.before.Namesakes(path); m.before.File(names[len(names)-1]) == nil {
		path = names[len(names)-1]
	}
	return rewrite.Unified(show(path), func(line source.Span) bool { return display.IsFitForLogs(m.before.Model, line) })
}

func (m *Migration) targetNames() string {
	if len(m.Targets) > 1 {
		return fmt.Sprintf("%s or %s", kubernetes.CNIs, kubernetes.Enabled)
	}
	return string(m.Targets[0])
}

// submoduleOf returns the nearest folder below the root that holds path and is a git checkout of its own, or "".
func submoduleOf(r *lint.Result, path string) string {
	dir := source.RepositoryOf(r.FS, filepath.Dir(path))
	if dir == r.Config.Root || !source.Within(r.Config.Root, dir) {
		return ""
	}
	return dir
}
