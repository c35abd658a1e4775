package ide

import (
	"strings"
	"testing"

	"k8s-pillar-ls/analysis/internal/source"
)

// FuzzCursorContext requires the word to replace to lie on the cursor's line, around the cursor.
func FuzzCursorContext(f *testing.F) {
	f.Add("a:\n  b:\n  - c: [d, {e: \n  - f\n", 24)
	f.Add("\uFEFFa: |\r\n  b: {c: [\"d\", ", 0)
	f.Add("- - &x [a,\n    # b\n    c", 24)
	f.Fuzz(func(t *testing.T, text string, offset int) {
		if offset < 0 || offset > len(text) {
			return
		}
		file := source.NewFile("f", text)
		c, line := contextAt(file, offset), file.LineAt(offset)
		if c != nil && (c.word.Start < line.Start || c.word.End > line.End || !strings.HasPrefix(c.word.Text(), c.typed)) {
			t.Errorf("the word is %d-%d, on the line %d-%d", c.word.Start, c.word.End, line.Start, line.End)
		}
	})
}
