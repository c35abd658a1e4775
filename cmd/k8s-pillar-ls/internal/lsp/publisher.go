package lsp

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"k8s-pillar-ls/analysis"
)

// A publisher keeps the client's diagnostics up to date. One goroutine does it all, for the latest state only.
type publisher struct {
	*server
	wanted chan struct{}

	mutex sync.Mutex
	// abandon cancels the round that is under way, which is at the snapshot in checking.
	abandon   context.CancelFunc
	checking  *analysis.Snapshot
	templates *templateCheck

	// hasTemplateNews is set when what is collected lacks the latest findings of the templates.
	hasTemplateNews atomic.Bool

	// collected holds the latest findings of each model, by its root.
	collected map[string]collection

	// sent holds the findings that the client has, and sentAt how their places were counted.
	sent   map[string][]*analysis.Finding
	sentAt positions
	// greeted holds, for each open file, the opening for which the client has had its diagnostics, even if none.
	greeted map[string]int
	// announced holds the state of each model that the client has been told of.
	announced map[string]announcement
}

// A collection is the findings of one version of a model, with the hints for some open files.
type collection struct {
	snapshot *analysis.Snapshot
	open     []string
	findings []*analysis.Finding
}

func newPublisher(s *server) *publisher {
	return &publisher{server: s, wanted: make(chan struct{}, 1), abandon: func() {}, sent: map[string][]*analysis.Finding{}}
}

// wake asks for a new round. It gives up the one under way, unless that is at a model which has not changed.
func (p *publisher) wake() {
	projects := p.workspace.Projects()
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if !slices.ContainsFunc(projects, func(project analysis.Project) bool { return project.Snapshot == p.checking }) {
		p.abandon()
	}
	p.dropStaleTemplateCheck(projects)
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
			p.afterWork()
		}
	}
}

func (p *publisher) round() {
	defer func() {
		if cause := recover(); cause != nil {
			p.logPanic("diagnostics", cause)
		}
	}()
	if p.hasTemplateNews.Swap(false) {
		p.collected = nil
	}
	projects, at := p.moment()
	collected := map[string]collection{}
	current := make(map[string][]*analysis.Finding, len(p.sent))
	for _, project := range projects {
		found, err := p.collect(project, at)
		if err != nil {
			return
		}
		collected[project.Root] = found
		// An open file that has no findings is told so.
		for _, path := range found.open {
			if current[path] == nil {
				current[path] = []*analysis.Finding{}
			}
		}
		for _, f := range found.findings {
			current[f.Span.File.Path] = append(current[f.Span.File.Path], f)
		}
	}
	p.collected = collected
	if len(p.wanted) == 0 && phase(p.phase.Load()) == running {
		p.publish(current, at)
		p.announce(projects)
		p.checkTemplates(projects)
	}
}

func (p *publisher) collect(project analysis.Project, at positions) (collection, error) {
	open := slices.DeleteFunc(slices.Sorted(maps.Keys(at.open)), func(path string) bool { return project.Document(path) == nil })
	if known := p.collected[project.Root]; project.Snapshot != nil && known.snapshot == project.Snapshot && slices.Equal(known.open, open) {
		return known, nil
	}
	ctx, cancel := context.WithCancel(p.lifetime)
	defer cancel()
	p.mutex.Lock()
	p.abandon, p.checking = cancel, project.Snapshot
	p.mutex.Unlock()
	if len(p.wanted) > 0 {
		return collection{}, context.Canceled
	}
	update, finish := p.showProgress(project)
	defer finish()
	findings, err := project.Diagnostics(ctx, open, update)
	return collection{project.Snapshot, open, findings}, err
}

// publish sends what has changed, the open files first.
func (p *publisher) publish(current map[string][]*analysis.Finding, at positions) {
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
		params := &protocol.PublishDiagnosticsParams{URI: uri.File(path), Diagnostics: p.diagnostics(at, findings)}
		if !isOwed && reflect.DeepEqual(params.Diagnostics, p.diagnostics(p.sentAt, p.sent[path])) {
			return
		}
		if isOpen && p.client.TextDocument.PublishDiagnostics.VersionSupport {
			params.Version = protocol.NewOptional(d.version)
		}
		p.notify(protocol.MethodTextDocumentPublishDiagnostics, params)
	}
	for _, path := range slices.Sorted(maps.Keys(at.open)) {
		send(path)
	}
	for path := range current {
		if _, isOpen := at.open[path]; !isOpen {
			send(path)
		}
	}
	for path := range p.sent {
		_, isOpen := at.open[path]
		if _, isCurrent := current[path]; !isCurrent && !isOpen {
			send(path)
		}
	}
	p.sent, p.sentAt, p.greeted = current, at, greeted
}
