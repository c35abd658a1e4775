package report

import (
	"cmp"

	"k8s-pillar-ls/analysis"
)

// MovePatch prints a move as a patch. It reports whether every file has context, without which git needs a flag.
func (p *Printer) MovePatch(move *analysis.ClassMove) (allHaveContext bool) {
	allHaveContext = true
	show := p.gitPath()
	for _, rewrite := range move.Rewrites {
		patch, hasContext := move.Patch(rewrite, show)
		allHaveContext = allHaveContext && hasContext
		p.patchText(patch)
	}
	return allHaveContext
}

// gitPath spells paths from the top of the repository, since git silently skips any others in a patch of its own form.
func (p *Printer) gitPath() func(path string) string {
	top := Printer{dir: cmp.Or(analysis.RepositoryOf(p.dir), p.dir)}
	return func(path string) string { return Clean(top.Path(path)) }
}

// MoveSummary prints what a move does and leaves.
func (p *Printer) MoveSummary(move *analysis.ClassMove, isWritten bool) {
	for _, line := range move.Summary(p.Path, isWritten) {
		p.Line("%s", line)
	}
}

// MoveJSON prints a move as one object.
func (p *Printer) MoveJSON(move *analysis.ClassMove, isWritten bool) {
	type class struct {
		Old string `json:"old"`
		New string `json:"new"`
	}
	type file struct {
		File    string `json:"file"`
		MovedTo string `json:"movedTo,omitempty"`
		Diff    string `json:"diff"`
	}
	type change struct {
		Path   string   `json:"path"`
		Before string   `json:"before"`
		After  string   `json:"after"`
		Nodes  []string `json:"nodes"`
	}
	type note struct {
		fileLine
		Message string `json:"message"`
	}
	result := struct {
		Written  bool     `json:"written"`
		Classes  []class  `json:"classes"`
		Files    []file   `json:"files"`
		Verified []string `json:"verified"`
		Changes  []change `json:"changes"`
		Notes    []note   `json:"notes"`
	}{Written: isWritten, Verified: orEmpty(move.Verified), Changes: []change{}, Notes: []note{}}
	for _, c := range move.Classes {
		result.Classes = append(result.Classes, class(c))
	}
	show := p.gitPath()
	for _, rewrite := range move.Rewrites {
		entry := file{File: p.Path(rewrite.File.Path)}
		entry.Diff, _ = move.Patch(rewrite, show)
		if rewrite.Operation == analysis.Move {
			entry.MovedTo = p.Path(rewrite.NewPath)
		}
		result.Files = append(result.Files, entry)
	}
	for _, c := range move.Changes {
		result.Changes = append(result.Changes, change(c))
	}
	place := func(span analysis.Span) fileLine {
		if isWritten && span.File != nil {
			return fileLine{p.Path(move.PathAfter(span.File.Path)), span.Line()}
		}
		return p.fileLine(span)
	}
	for _, n := range move.Notes {
		result.Notes = append(result.Notes, note{place(n.Span), n.Text})
	}
	for _, span := range move.Mentions {
		result.Notes = append(result.Notes, note{place(span), span.Text() + " stays here, in a comment or another value"})
	}
	p.JSON(result)
}
