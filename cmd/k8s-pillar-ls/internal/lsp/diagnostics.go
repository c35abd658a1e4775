package lsp

import (
	"context"
	"errors"
	"maps"
	"reflect"
	"slices"
	"sync"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"k8s-pillar-ls/analysis"
	"k8s-pillar-ls/analysis/config"
	"k8s-pillar-ls/analysis/finding"
	"k8s-pillar-ls/analysis/model"
	"k8s-pillar-ls/analysis/source"
)

// statusMethod tells the product's own plugins that a model was checked again or has another pinned node.
const statusMethod = "k8s-pillar-ls/status"

// A publisher keeps the client's diagnostics up to date. One goroutine does it all, for the latest state only.
type publisher struct {
	*server
	wanted chan struct{}

	mutex sync.Mutex
	// abandon cancels the round that is under way.
	abandon context.CancelFunc

	// sent holds the findings that the client has, and sentAt how their places were counted.
	sent   map[string][]*finding.Finding
	sentAt positions
	// greeted holds, for each open file, the opening for which the client has had its diagnostics, even if none.
	greeted map[string]int
	// announced holds the state of each model that the client has been told of.
	announced map[string]announcement
}

type announcement struct {
	snapshot *analysis.Snapshot
	pinned   string
}

func newPublisher(s *server) *publisher {
	return &publisher{server: s, wanted: make(chan struct{}, 1), abandon: func() {}, sent: map[string][]*finding.Finding{}}
}

// wake starts a new round, in place of any that is under way.
func (p *publisher) wake() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.abandon()
	select {
	case p.wanted <- struct{}{}:
	default:
	}
}

func (p *publisher) run() {
	for {
		select {
		case <-p.lifetime.Done():
			return
		case <-p.wanted:
			p.round()
		}
	}
}

func (p *publisher) round() {
	ctx, cancel := context.WithCancel(p.lifetime)
	defer cancel()
	p.mutex.Lock()
	p.abandon = cancel
	p.mutex.Unlock()
	defer func() {
		if cause := recover(); cause != nil {
			p.logPanic("diagnostics", cause)
		}
	}()

	projects, at := p.moment()
	current := map[string][]*finding.Finding{}
	for _, project := range projects {
		if err := p.collect(ctx, project, at, current); err != nil {
			return
		}
	}
	if ctx.Err() == nil && phase(p.phase.Load()) == running {
		p.publish(current, at)
		p.announce(projects)
	}
}

// collect adds a model's findings, and an empty list for each of its open files that has none.
func (p *publisher) collect(ctx context.Context, project analysis.Project, at positions, into map[string][]*finding.Finding) error {
	addSettingsError := func(span source.Span, message string) {
		into[span.File.Path] = append(into[span.File.Path], &finding.Finding{Rule: "config", Severity: finding.Error, Span: span, Message: message})
	}
	if mistake, ok := errors.AsType[*config.Error](project.Err); ok {
		addSettingsError(mistake.Span, mistake.Message+"; the model is not checked until this is mended")
	}
	if project.Snapshot == nil || !project.Snapshot.IsModel() {
		return nil
	}
	update, finish := p.showProgress(project)
	report, err := project.Snapshot.Check(ctx, update)
	finish()
	if tooLarge, ok := errors.AsType[*model.TooLargeError](err); ok {
		into[tooLarge.Finding.Span.File.Path] = []*finding.Finding{tooLarge.Finding}
		return nil
	} else if err != nil {
		return err
	}

	findings := slices.Clone(report.Findings)
	for path := range at.open {
		if file := report.File(path); file != nil && file.Content().Entity != nil {
			findings, into[path] = append(findings, report.Hints(file)...), nil
		}
	}
	known, err := report.ReadBaseline(report.Config.Baseline)
	if err != nil {
		addSettingsError(source.NewFile(report.Config.Baseline, "").Span(0, 0), err.Error())
	}
	slices.SortStableFunc(findings, finding.Compare)
	for _, f := range known.Filter(report.Model, findings) {
		into[f.Span.File.Path] = append(into[f.Span.File.Path], f)
	}
	return nil
}

var severities = [...]protocol.DiagnosticSeverity{
	finding.Hint: protocol.DiagnosticSeverityHint, finding.Info: protocol.DiagnosticSeverityInformation,
	finding.Warning: protocol.DiagnosticSeverityWarning, finding.Error: protocol.DiagnosticSeverityError,
}

func (p positions) diagnostic(f *finding.Finding) protocol.Diagnostic {
	d := protocol.Diagnostic{
		Range: p.span(f.Span), Severity: severities[f.Severity], Code: protocol.String(f.Rule),
		Source: protocol.NewOptional(serverName), Message: protocol.String(f.Text()),
	}
	if f.Migrates {
		d.Tags = protocol.NewDiagnosticTags(protocol.DiagnosticTagDeprecated)
	} else if f.Rule == finding.UnusedParam {
		d.Tags = protocol.NewDiagnosticTags(protocol.DiagnosticTagUnnecessary)
	}
	for _, related := range f.Related {
		d.RelatedInformation = append(d.RelatedInformation, protocol.DiagnosticRelatedInformation{Location: p.location(related.Span), Message: related.Message})
	}
	return d
}

// looksTheSame reports whether two findings make the same diagnostic, without making it.
func looksTheSame(a, b *finding.Finding) bool {
	return a.Span == b.Span && a.Rule == b.Rule && a.Severity == b.Severity && a.Migrates == b.Migrates &&
		a.Message == b.Message && a.Remedy == b.Remedy && slices.Equal(a.Related, b.Related)
}

func (p positions) diagnostics(findings []*finding.Finding) []protocol.Diagnostic {
	diagnostics := make([]protocol.Diagnostic, len(findings))
	for i, f := range findings {
		diagnostics[i] = p.diagnostic(f)
	}
	return diagnostics
}

// publish sends what has changed, the open files first.
func (p *publisher) publish(current map[string][]*finding.Finding, at positions) {
	greeted := map[string]int{}
	send := func(path string) {
		findings, isOurs := current[path]
		d, isOpen := at.open[path]
		if isOpen {
			greeted[path] = d.opening
		}
		isOwed := isOpen && isOurs && p.greeted[path] != d.opening
		if !isOwed && slices.EqualFunc(findings, p.sent[path], looksTheSame) {
			return
		}
		// After an edit the places are in another version of the file, and may still be the same.
		params := &protocol.PublishDiagnosticsParams{URI: uri.File(path), Diagnostics: at.diagnostics(findings)}
		if !isOwed && reflect.DeepEqual(params.Diagnostics, p.sentAt.diagnostics(p.sent[path])) {
			return
		}
		if isOpen {
			params.Version = protocol.NewOptional(d.version)
		}
		p.notify(protocol.MethodTextDocumentPublishDiagnostics, params)
	}
	for _, path := range slices.Sorted(maps.Keys(at.open)) {
		send(path)
	}
	others := slices.AppendSeq(slices.Collect(maps.Keys(current)), maps.Keys(p.sent))
	slices.Sort(others)
	for _, path := range slices.Compact(others) {
		if _, isOpen := at.open[path]; !isOpen {
			send(path)
		}
	}
	p.sent, p.sentAt, p.greeted = current, at, greeted
}

// announce asks the client to fetch again what an edit in another file, or a pin, may have changed.
func (p *publisher) announce(projects []analysis.Project) {
	announced, isNews := map[string]announcement{}, false
	for _, project := range projects {
		now := announcement{project.Snapshot, project.Pinned}
		announced[project.Root] = now
		if now == p.announced[project.Root] || project.Snapshot == nil || !project.Snapshot.IsModel() {
			continue
		}
		isNews = true
		if p.client.Experimental.PillarStatus && project.Snapshot.Checked() != nil {
			p.notify(statusMethod, map[string]any{"root": uri.File(project.Root), "pinned": project.Pinned, "nodes": len(project.Snapshot.Checked().Machines)})
		}
	}
	p.announced = announced
	if isNews && p.client.Workspace.InlayHint.RefreshSupport {
		p.tell(protocol.MethodWorkspaceInlayHintRefresh, nil)
	}
	if isNews && p.client.Workspace.CodeLens.RefreshSupport {
		p.tell(protocol.MethodWorkspaceCodeLensRefresh, nil)
	}
}
