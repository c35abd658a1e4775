package reclass

import (
	"context"
	"strconv"
	"testing"

	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/analysis/internal/yamldoc"
)

type noClasses struct{}

func (noClasses) Class(string) (*Entity, int32) { return nil, 0 }
func (noClasses) Matching(string) []string      { return nil }
func (noClasses) Absence(string) Absence        { return Absence{} }

// resolveText requires that a node either has a value that can be printed, or a problem with a place in its file.
func resolveText(t *testing.T, text string) {
	t.Helper()
	options := DefaultOptions()
	node := &Input{Name: "n", Entity: options.Compile("n", yamldoc.Parse(source.NewFile("n", text)))}
	pillar := (&Resolver{Options: options, Classes: noClasses{}, Inventory: func(context.Context) []*Input { return []*Input{node} }}).Resolve(t.Context(), node)
	for i, problem := range pillar.Problems {
		_ = problem.Span.Text()
		if pillar.Describe(&pillar.Problems[i]) == "" {
			t.Errorf("a %s has no message", problem.Kind)
		}
	}
	for _, reference := range append(node.Entity.References, options.ScanReferences(node.Entity.File.Line(0))...) {
		path, value := pillar.Follow(reference)
		_, _, _ = reference.Span().Text(), value.Origin().IsSecret(), pillar.Definitions(path...)
	}
	for member := range pillar.Parameters().Items() {
		_ = member.String()
		if member.Kind() == Failed && pillar.Failure() == nil {
			t.Errorf("%s does not resolve, yet the node has no failure", member.Name())
		}
	}
}

func FuzzReferencesAndQueries(f *testing.F) {
	for _, seed := range []string{`${a}`, `x\${a}\\${m:${a}}	y`, `${ a }${l:0:k}`, `$[ +AllEnvs exports:e if exports:e == 1 or exports:e != self:a ]`, `$[ if exports:e ==1.5 ]`, `${v`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, value string) {
		resolveText(t, "exports: {e: 1}\nparameters:\n  v: "+strconv.Quote(value)+"\n  a: k\n  m: {k: 1}\n  l: [{k: 2}]\n")
	})
}

func FuzzNodes(f *testing.F) {
	f.Add("classes: ['.a${x}']\nparameters:\n  a: &m {~b: '${c}', =d: [1]}\n  ~a: ${e}\n  e: {<<: *m, 1: '${a:b}'}\n  c: x${e}\n")
	f.Fuzz(resolveText)
}
