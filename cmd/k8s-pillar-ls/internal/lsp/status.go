package lsp

import (
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"k8s-pillar-ls/analysis"
)

// statusMethod tells the product's own plugins that a model was checked again, cannot be, is gone, or has another pin.
const statusMethod = "k8s-pillar-ls/status"

type status struct {
	Root   uri.URI `json:"root"`
	Pinned string  `json:"pinned"`
	Nodes  int     `json:"nodes"`
	// IdlePin is a pinned name that no node has now. It counts again once one does.
	IdlePin string `json:"idlePin,omitzero"`
	// Fault says why the model cannot be checked.
	Fault  string `json:"fault,omitzero"`
	IsGone bool   `json:"isGone,omitzero"`
}

func statusOf(project analysis.Project) status {
	now := status{Root: uri.File(project.Root), IdlePin: project.Pinned}
	switch {
	case project.Err != nil:
		now.Fault = project.Err.Error()
	case !project.Snapshot.IsChecked():
		now.Fault = "the model is too large to check"
	default:
		now.Nodes = project.Snapshot.MachineCount()
		if project.HasPinnedNode() {
			now.Pinned, now.IdlePin = project.Pinned, ""
		}
	}
	return now
}

// An announcement is the state of a model that the client has been told of.
type announcement struct {
	snapshot *analysis.Snapshot
	status
}

// announce asks the client to fetch again what an edit in another file, or a pin, may have changed.
func (p *publisher) announce(projects []analysis.Project) {
	announced := map[string]announcement{}
	var news []status
	for _, project := range projects {
		if !project.IsModel() && project.Err == nil {
			continue
		}
		now := announcement{project.Snapshot, statusOf(project)}
		announced[project.Root] = now
		if now != p.announced[project.Root] {
			news = append(news, now.status)
		}
	}
	for root, former := range p.announced {
		if _, remains := announced[root]; !remains {
			news = append(news, status{Root: former.Root, IsGone: true})
		}
	}
	p.announced = announced
	for _, now := range news {
		if p.client.Experimental.PillarStatus {
			p.notify(statusMethod, now)
		}
	}
	if news != nil && p.client.Workspace.InlayHint.RefreshSupport {
		p.tell(protocol.MethodWorkspaceInlayHintRefresh, nil)
	}
	if news != nil && p.client.Workspace.CodeLens.RefreshSupport {
		p.tell(protocol.MethodWorkspaceCodeLensRefresh, nil)
	}
}
