package yamldoc

import (
	"strings"
	"testing"

	"k8s-pillar-ls/analysis/internal/source"
)

var seeds = []string{
	"a: 1\nb:\n  c: x ${y} z  # note\n  d: [1, {e: 'it''s ${y}'}]\n",
	"\uFEFFa: &x !!str é😀\r\nb: *x\r\nc:\r\n  d: \"\\t\\u00e9 ${y}\\\r\n    more\"",
	"a: |\n  one\n  ${y}\nb: >-\n  two\n\n  three\nc:\n- - x\n- k: v\n  l:\n",
	"a: &m {b: 1, c: 2}\nd:\n  # head\n  <<: *m\n  e: plain\n    folded\n  f: {\n    g: 1, # why\n    h: 2\n  }\n",
	"a:\n  b: [\n  c: 1\n",
	"a: 'x\u2028y' # \u0085\nb: {c: , d}\n",
}

func fuzzDocs(f *testing.F, test func(*testing.T, *Doc)) {
	f.Helper()
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) { test(t, Parse(source.NewFile("f", text))) })
}

// FuzzSpans requires every span to lie in the file, and a reference's opener to be found where it is written.
func FuzzSpans(f *testing.F) {
	fuzzDocs(f, func(t *testing.T, doc *Doc) {
		for _, err := range doc.Errors {
			_ = err.Span.Text()
		}
		doc.Root.Walk(func(steps []Step) {
			n := steps[len(steps)-1].Value
			written := n.FullSpan().Text()
			at := strings.Index(n.Text, "${y}")
			if n.Kind != String || at < 0 || len(doc.Errors) > 0 || !strings.Contains(written, "${y}") || strings.Count(written, "$") != 1 {
				return
			}
			if got := n.TextSpan(at, at+4).Text(); got != "${y}" {
				t.Errorf("the reference in %q is found at %q", written, got)
			}
		})
	})
}

// FuzzEdits requires that no edit panics, and that an entry which is added without an error is there.
func FuzzEdits(f *testing.F) {
	fuzzDocs(f, func(t *testing.T, doc *Doc) {
		if len(doc.Errors)+len(doc.Repeats) > 0 || doc.Root == nil || doc.Root.Kind != Map {
			return
		}
		doc.Root.Walk(func(steps []Step) { (&Editor{Doc: doc}).Apply(Expansion(steps, 2)...) })
		for key, value := range doc.Root.Written() {
			if value.Kind != Map || key.Kind != String || len(value.Children()) == 0 || value.Get("added") != nil {
				continue
			}
			holder, first := Holder{doc.Root, Pair{key, value}}, Pair{&value.Children()[0], &value.Children()[1]}
			_ = Copy(value, first)
			(&Editor{Doc: doc}).Apply(holder.Cut(first)...)
			(&Editor{Doc: doc}).Apply(holder.Remove(first)...)

			editor := &Editor{Doc: doc}
			editor.Add([]string{key.Text}, "added", "1")
			if editor.Err == nil && editor.Doc.Root.Get(key.Text, "added") == nil {
				t.Errorf("adding to %q gave %q", doc.File.Text, editor.Doc.File.Text)
			}
		}
	})
}
