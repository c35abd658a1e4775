package report

import (
	"cmp"
	"regexp"
	"strings"
	"text/tabwriter"

	"k8s-pillar-ls/analysis"
	"k8s-pillar-ls/internal/words"
)

// FormulaList is the outcome of the formulas command.
type FormulaList struct {
	Formulas []analysis.Formula
	// Folder is where the missing ones go.
	Folder string
}

// FormulaFormats holds the ways to print the formulas, by the value of --format.
var FormulaFormats = map[string]func(*Printer, FormulaList){
	"text":  (*Printer).formulasText,
	"json":  (*Printer).formulasJSON,
	"shell": (*Printer).formulasShell,
}

var (
	// A name comes from the model, and only a plain one may become part of a command.
	plainName = regexp.MustCompile(`^[a-z][a-z0-9_]*$`)
	plainPath = regexp.MustCompile(`^[\w./][\w./-]*$`)
)

// repositoryOf returns where the salt-formulas project would keep a formula, or "".
func repositoryOf(name string) string {
	if !plainName.MatchString(name) {
		return ""
	}
	return "https://github.com/salt-formulas/salt-formula-" + strings.ReplaceAll(name, "_", "-")
}

func (p *Printer) cloneCommands(list FormulaList) (commands []string) {
	for _, formula := range list.Formulas {
		if repository := repositoryOf(formula.Name); formula.Folder == "" && repository != "" {
			target := Clean(p.Path(list.Folder)) + "/" + formula.Name
			if !plainPath.MatchString(target) {
				target = "'./" + strings.ReplaceAll(target, "'", `'\''`) + "'"
			}
			commands = append(commands, "git clone --depth 1 "+repository+" "+target)
		}
	}
	return commands
}

func (p *Printer) formulasText(list FormulaList) {
	table := tabwriter.NewWriter(p.out, 0, 0, 2, ' ', 0)
	rows := NewPrinter(table, p.dir, false)
	for _, formula := range list.Formulas {
		rows.Line("%s\t%s\t%s", formula.Name, words.Count(formula.Nodes, "node"), cmp.Or(p.folderOf(formula), "not found"))
	}
	_, _ = rows.Flush(), table.Flush() // Flush reports it
	if len(list.Formulas) == 0 {
		p.Line("No node has an application or a service class.")
	}
	commands := p.cloneCommands(list)
	if len(commands) == 0 {
		return
	}
	p.Line("")
	p.Line("To get the newest version of those that salt-formulas publishes:")
	for _, command := range commands {
		p.Line("  %s", command)
	}
	p.Line("Have git ignore these clones, or diff takes them for a change of yours.")
	p.Line("To pin the version that you deploy, and to see its upgrade in diff, use git submodule add instead.")
}

func (p *Printer) folderOf(formula analysis.Formula) string {
	if formula.Folder == "" {
		return ""
	}
	return p.Path(formula.Folder)
}

func (p *Printer) formulasShell(list FormulaList) {
	for _, command := range p.cloneCommands(list) {
		p.Line("%s", command)
	}
}

func (p *Printer) formulasJSON(list FormulaList) {
	type entry struct {
		Name       string `json:"name"`
		Nodes      int    `json:"nodes"`
		Folder     string `json:"folder,omitempty"`
		Repository string `json:"repository,omitempty"`
	}
	entries := make([]entry, len(list.Formulas))
	for i, formula := range list.Formulas {
		entries[i] = entry{Name: formula.Name, Nodes: formula.Nodes, Folder: p.folderOf(formula)}
		if formula.Folder == "" {
			entries[i].Repository = repositoryOf(formula.Name)
		}
	}
	p.JSON(map[string]any{"formulas": entries})
}
