package move

import (
	"cmp"
	"fmt"

	"k8s-pillar-ls/analysis/internal/display"
	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/internal/words"
)

// mostListed is how many changes, and how many notes, a summary spells out.
const mostListed = 30

// Extent says in a few words how far the move reaches.
func (p *Plan) Extent() string {
	extent := words.Count(len(p.Rewrites), "file") + ", " + words.Count(len(p.Verified), "node") + " verified"
	if len(p.Changes) > 0 {
		extent += ", " + words.Count(len(p.Changes), "value") + " changed with cluster_name"
	}
	return extent
}

// Summary says in a few lines what the move does and leaves. show spells a path.
func (p *Plan) Summary(show func(path string) string, isWritten bool) []string {
	if len(p.Classes) == 0 {
		return nil
	}
	lines := []string{p.headline(isWritten)}
	for _, span := range p.cluster.settings {
		lines = append(lines, fmt.Sprintf("cluster_name follows the folder, from %s to %s, at %s.", p.cluster.old, p.cluster.name, p.place(span, show, isWritten)))
	}
	var changes, notes []string
	for _, change := range p.Changes {
		changes = append(changes, fmt.Sprintf("%s: %s → %s (%s)", cmp.Or(change.Path, "the node's name"), change.Before, change.After, words.Count(len(change.Nodes), "node")))
	}
	for _, note := range p.Notes {
		if note.Span.File != nil {
			note.Text = p.place(note.Span, show, isWritten) + ": " + note.Text
		}
		notes = append(notes, note.Text)
	}
	if len(p.Mentions) > 0 {
		const few = 3
		var places []string
		for _, span := range p.Mentions[:min(len(p.Mentions), few+1)] {
			places = append(places, p.place(span, show, isWritten))
		}
		notes = append(notes, "an old name stays in comments or other values, at "+words.ListOf(len(p.Mentions), places, few))
	}
	lines = append(lines, section("That changes these values:", changes)...)
	lines = append(lines, p.verdict()...)
	return append(lines, section("Note:", notes)...)
}

func (p *Plan) headline(isWritten bool) string {
	verb, what := "This moves", words.Count(len(p.Classes), "class")
	if isWritten {
		verb = "Moved"
	}
	if only := p.Classes[0]; len(p.Classes) == 1 && only.New != "" {
		what = only.Old + " to " + only.New
	}
	if p.Includes == 0 {
		return fmt.Sprintf("%s %s. No include has to follow.", verb, what)
	}
	return fmt.Sprintf("%s %s, with %s.", verb, what, words.Count(p.Includes, "include"))
}

func (p *Plan) verdict() []string {
	if len(p.Verified) == 0 {
		return []string{"No node includes any of this, so none can change."}
	}
	values := "no value changes"
	if len(p.Changes) > 0 || p.changesClassLists {
		values = "no other value changes"
	}
	var lines []string
	if p.changesClassLists {
		lines = append(lines, "The Salt master's lists of classes for the nodes that it generates get the new names.")
	}
	return append(lines, fmt.Sprintf("Verified %s: each merges the same classes in the same order, and %s.", words.Count(len(p.Verified), "node"), values))
}

func (p *Plan) place(span source.Span, show func(path string) string, isWritten bool) string {
	path := span.File.Path
	if isWritten {
		path = p.PathAfter(path)
	}
	return fmt.Sprintf("%s:%d", show(path), span.Line())
}

// PathAfter returns where a file is once the plan is written.
func (p *Plan) PathAfter(path string) string {
	for _, rewrite := range p.Rewrites {
		if rewrite.File.Path == path {
			return rewrite.Target()
		}
	}
	return path
}

func section(title string, items []string) (lines []string) {
	if len(items) > 0 {
		lines = append(lines, title)
	}
	for _, item := range items[:min(len(items), mostListed)] {
		lines = append(lines, "  "+item)
	}
	if len(items) > mostListed {
		lines = append(lines, fmt.Sprintf("  and %d more, which move --format json lists", len(items)-mostListed))
	}
	return lines
}

// Patch returns one of the rewrites as a patch for git. Its context stops short of any line that may hold a secret.
func (p *Plan) Patch(rewrite source.Rewrite, show func(path string) string) (patch string, hasContext bool) {
	return rewrite.GitPatch(show(rewrite.File.Path), show(rewrite.Target()), func(line source.Span) bool { return display.IsFitForLogs(p.before.Model, line) })
}
