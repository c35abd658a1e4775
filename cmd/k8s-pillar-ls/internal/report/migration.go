package report

import (
	"strings"

	"k8s-pillar-ls/analysis"
)

// Patch prints a migration as a unified diff. It is the files' own text, so that it applies.
// It reports whether every file has context, without which git needs a flag.
func (p *Printer) Patch(migration *analysis.Migration) (allHaveContext bool) {
	allHaveContext = true
	for _, rewrite := range migration.Rewrites {
		patch, hasContext := migration.Patch(rewrite, func(path string) string { return Clean(p.Path(path)) })
		allHaveContext = allHaveContext && hasContext
		p.patchText(patch)
	}
	return allHaveContext
}

func (p *Printer) patchText(patch string) {
	if !p.colour {
		p.write(patch)
		return
	}
	for line := range strings.Lines(patch) {
		accent := map[byte]style{'-': red, '+': green, '@': cyan}[line[0]]
		p.Line("%s", p.paint(accent, strings.TrimRight(line, "\r\n")))
	}
}

// MigrationSummary prints what a migration does and leaves.
func (p *Printer) MigrationSummary(migration *analysis.Migration, written bool) {
	for _, line := range migration.Summary(p.Path, written) {
		p.Line("%s", line)
	}
}

// MigrationsJSON prints the migrations of one or more models as one object.
func (p *Printer) MigrationsJSON(migrations []*analysis.Migration, written bool) {
	type remark struct {
		fileLine
		Message string `json:"message"`
	}
	type file struct {
		File      string `json:"file"`
		Submodule string `json:"submodule,omitempty"`
		Diff      string `json:"diff"`
	}
	result := struct {
		Written    bool              `json:"written"`
		Layouts    map[string]string `json:"layouts"`
		Files      []file            `json:"files"`
		Verified   []string          `json:"verified"`
		LeftAlone  []remark          `json:"leftAlone"`
		OutOfReach []string          `json:"outOfReach"`
		ToSupply   []remark          `json:"toSupply"`
		Notes      []remark          `json:"notes"`
	}{written, map[string]string{}, []file{}, []string{}, []remark{}, []string{}, []remark{}, []remark{}}
	addRemarks := func(list *[]remark, remarks []analysis.Remark) {
		for _, r := range remarks {
			*list = append(*list, remark{p.fileLine(r.Span), r.Text})
		}
	}
	for _, m := range migrations {
		for _, target := range m.Targets {
			result.Layouts[string(target)] = target.Formulas()
		}
		for _, rewrite := range m.Rewrites {
			entry := file{File: p.Path(rewrite.File.Path)}
			entry.Diff, _ = m.Patch(rewrite, p.Path)
			if folder := m.Submodules[rewrite.File.Path]; folder != "" {
				entry.Submodule = p.Path(folder)
			}
			result.Files = append(result.Files, entry)
		}
		for _, path := range m.OutOfReach {
			result.OutOfReach = append(result.OutOfReach, p.Path(path))
		}
		result.Verified = append(result.Verified, m.Verified...)
		addRemarks(&result.LeftAlone, m.Obstacles)
		addRemarks(&result.ToSupply, m.ToSupply)
		addRemarks(&result.Notes, m.Notes)
	}
	p.JSON(result)
}
