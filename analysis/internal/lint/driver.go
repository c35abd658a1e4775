package lint

import (
	"context"
	"slices"
	"sync"

	"k8s-pillar-ls/analysis/internal/dialect/salt"
	"k8s-pillar-ls/analysis/internal/finding"
	"k8s-pillar-ls/analysis/internal/kubernetes"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/internal/parallel"
)

// A run is one check of one version of a model. It keeps each rule's records by their owner: a file, a node or a key.
type run struct {
	*model.Resolution
	rules   []*Rule
	layouts *kubernetes.Layouts

	// files is by ID, and nodes is in the order of All.
	files []*fileRecords
	nodes []*nodeRecords
	// suppressions holds those of each file that has any, by path.
	suppressions map[string][]suppression
	clusters     map[string]*cluster
	clusterList  []*cluster
	// memos holds a *memo for each key that this check has asked for.
	memos, earlierMemos *sync.Map

	// These are worked out at most once for a check, and shared by the rules.
	failures                func() *failures
	absences                func() *absences
	paramUses, newParamUses func() *paramUses
	libraries               func() []string
	keySetters              sync.Map
	lackedByNode            sync.Map
	verdicts                sync.Map
}

// A ruleRecord is a record with the position of its rule. A call that found and read nothing leaves none.
type ruleRecord struct {
	rule int
	record
}

type fileRecords struct {
	file         *model.File
	records      []ruleRecord
	suppressions []suppression
}

type nodeRecords struct {
	node *model.Node
	// name is equal for every version of the node, so that an edit alone does not make its reports new.
	name    finding.NodeSet
	records []ruleRecord
	// problems holds those that are the node's own, and so reported.
	problems []*reclass.Problem
}

// Check runs every rule on a resolved model. earlier is the result for the resolution that this one was made from, or nil.
// It fails only when ctx ends.
func Check(ctx context.Context, resolution *model.Resolution, earlier *Result) (*Result, error) {
	before := &run{memos: new(sync.Map)}
	if resolution.Delta == nil {
		earlier = nil
	}
	if earlier != nil {
		before = earlier.run
	}
	r := &run{Resolution: resolution, rules: rulesFor(resolution.Config.Kind), memos: new(sync.Map), earlierMemos: before.memos}
	r.failures, r.absences = sync.OnceValue(r.groupFailures), sync.OnceValue(r.findAbsences)
	r.paramUses, r.newParamUses = sync.OnceValue(r.findParamUses), sync.OnceValue(r.findNewParamUses)
	r.libraries = sync.OnceValue(func() []string { return salt.LibraryFolders(r.Model) })
	parallel.Do(ctx,
		func() { r.checkFiles(ctx, before.files) },
		func() {
			r.clusters, r.clusterList = groupClusters(r.All, before.clusters)
			r.findLayouts(ctx)
			r.checkNodes(ctx, before.nodes)
		},
	)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	wider := parallel.Map(ctx, r.rules, func(rule *Rule) []*finding.Finding { return r.checkWider(ctx, rule) })
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	reports := r.listReports(wider, earlier)
	return &Result{Resolution: resolution, Layouts: r.layouts, run: r, reports: reports, findings: r.gather(reports, earlier)}, nil
}

// renew returns the records of one owner, for the rules that have a call for it. It keeps each that still holds.
func (r *run) renew(earlier []ruleRecord, subject state, p *pass, call func(*Rule)) []ruleRecord {
	records := make([]ruleRecord, 0, len(earlier))
	for i, rule := range r.rules {
		if len(earlier) > 0 && earlier[0].rule == i {
			kept := earlier[0]
			earlier = earlier[1:]
			if kept.holds(r, subject) {
				records = append(records, kept)
				continue
			}
		}
		p.rule, p.record = rule, record{}
		call(rule)
		if !p.isEmpty() || p.isVolatile && rule.File != nil {
			records = append(records, ruleRecord{i, p.record})
		}
	}
	return records
}

func (r *run) checkFiles(ctx context.Context, earlier []*fileRecords) {
	r.files = make([]*fileRecords, r.IDLimit())
	copy(r.files, earlier)
	var changed []*model.File
	for id, known := range r.files {
		file := r.FileWithID(model.FileID(id))
		if known != nil && known.file == file && !slices.ContainsFunc(known.records, func(rr ruleRecord) bool { return rr.isVolatile }) {
			continue
		}
		r.files[id] = nil
		if file != nil {
			changed = append(changed, file)
		}
	}
	parallel.For(ctx, len(changed), func(i int) { r.files[changed[i].ID] = r.checkFile(changed[i]) })
	r.suppressions = map[string][]suppression{}
	for _, records := range r.files {
		if records != nil && records.suppressions != nil {
			r.suppressions[records.file.Path] = records.suppressions
		}
	}
}

func (r *run) checkFile(file *model.File) *fileRecords {
	result := &fileRecords{file: file}
	p := &FilePass{&pass{run: r}, file.Content(), file}
	if p.Entity == nil {
		return result
	}
	result.records = r.renew(nil, replaced, p.pass, func(rule *Rule) {
		if rule.File != nil {
			rule.File(p)
		}
	})
	result.suppressions, _ = readSuppressions(p.Doc, r.RuleNames)
	return result
}

func (r *run) findLayouts(ctx context.Context) {
	r.layouts = kubernetes.DeclaredLayouts(r.Model)
	for i, m := range r.eachCluster(ctx, nil, "layout", func(p *ClusterPass) any {
		p.readPath([]string{kubernetes.Formula})
		return kubernetes.LayoutOfCluster(p.nodes)
	}) {
		if name := r.clusterList[i].name; m != nil && name != "" {
			r.layouts.ByCluster[name] = m.value.(kubernetes.Layout)
		}
	}
}

func (r *run) checkNodes(ctx context.Context, earlier []*nodeRecords) {
	byIdentity := sync.OnceValue(func() map[*model.Identity]*nodeRecords {
		found := make(map[*model.Identity]*nodeRecords, len(earlier))
		for _, known := range earlier {
			found[known.node.Identity] = known
		}
		return found
	})
	r.nodes = make([]*nodeRecords, len(r.All))
	var changed []int
	for i, node := range r.All {
		// Most edits leave every node at its position.
		if i < len(earlier) && earlier[i].node.Identity == node.Identity {
			r.nodes[i] = earlier[i]
		} else {
			r.nodes[i] = byIdentity()[node.Identity]
		}
		known := r.nodes[i]
		if known == nil || known.node != node || slices.ContainsFunc(known.records, func(rr ruleRecord) bool { return !rr.holds(r, untouched) }) {
			changed = append(changed, i)
		}
	}
	parallel.For(ctx, len(changed), func(i int) {
		at := changed[i]
		r.nodes[at] = r.checkNode(r.All[at], r.nodes[at])
	})
}

func (r *run) checkNode(node *model.Node, earlier *nodeRecords) *nodeRecords {
	var kept []ruleRecord
	subject := replaced
	if earlier != nil {
		kept, subject = earlier.records, stateOf(node, earlier.node)
		if !slices.Equal(node.Pillar.Respellings, earlier.node.Pillar.Respellings) {
			subject = replaced
		}
	}
	p := &NodePass{pass: &pass{run: r}, node: node}
	records := r.renew(kept, subject, p.pass, func(rule *Rule) {
		if rule.Node != nil {
			rule.Node(p)
		}
	})
	result := &nodeRecords{node: node, records: records, problems: r.ownProblems(node)}
	if ids := node.AppendIDs(nil); ids != nil {
		result.name = nodeName(ids[0])
	}
	return result
}

// A nodeName is a set of one node.
type nodeName string

// AppendIDs implements finding.NodeSet.
func (n nodeName) AppendIDs(ids []string) []string { return append(ids, string(n)) }

// checkWider calls a rule for the clusters and for the model.
func (r *run) checkWider(ctx context.Context, rule *Rule) (findings []*finding.Finding) {
	if rule.Cluster != nil {
		for _, m := range r.eachCluster(ctx, rule, rule.Name, func(p *ClusterPass) any {
			rule.Cluster(p)
			return nil
		}) {
			if m != nil {
				findings = append(findings, m.findings...)
			}
		}
	}
	p := &ModelPass{&pass{rule: rule, run: r}, r.Resolution}
	if rule.Model != nil {
		rule.Model(p)
	}
	if r.isRaised(rule) {
		for _, file := range r.Files() {
			rule.Hints(p, file)
		}
	}
	return append(findings, p.findings...)
}

// isRaised reports whether the config makes more of a rule than the hints that it otherwise gives.
func (r *run) isRaised(rule *Rule) bool {
	return rule.Hints != nil && rule.Severity == finding.Hint && r.Config.Severities[rule.Name] > finding.Hint
}
