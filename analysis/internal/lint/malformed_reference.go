package lint

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/dialect/salt"
	"k8s-pillar-ls/analysis/internal/finding"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/analysis/internal/yamldoc"
)

var malformedReference = &Rule{
	Name:     "malformed-reference",
	Severity: finding.Warning,
	Summary:  "text looks like a reference but is none",
	Kinds:    withClasses,
	File:     checkReferenceSpelling,
}

func checkReferenceSpelling(p *FilePass) {
	if !p.IsPillar {
		p.EachValue(referenceScanner{p}.scan)
	}
}

// A referenceScanner looks at the text between the real references of one file.
type referenceScanner struct{ *FilePass }

var (
	wrongOpener = regexp.MustCompile(`(?:(?:\$ ?|[%#&@])?(?:\{\{ ?|\{ ?|\( ?|< ?)\$?|\$)$`)
	closerOf    = strings.NewReplacer("{", "}", "(", ")", "<", ">", "$", "", "%", "", "#", "", "&", "", "@", "", " ", "")
)

func (s referenceScanner) scan(steps []yamldoc.Step) {
	step, options := steps[len(steps)-1], s.Options
	if key := step.Key; key != nil && strings.Contains(key.Text, options.ReferenceOpen+salt.Param+options.Delimiter) {
		s.Report(key.Span(),
			"reclass never expands a reference in a key, so this text is the key's name", "write the name itself")
	}
	switch value := step.Value; {
	case value.Kind == yamldoc.String && strings.Contains(value.Text, options.Delimiter) && !isOneReference(value.Text, options):
		from := 0
		for _, reference := range s.Entity.ReferencesIn(value) {
			if start, end := reference.Offsets(); start >= from {
				s.scanText(value, from, start)
				from = end
			}
		}
		s.scanText(value, from, len(value.Text))
	case value.Kind == yamldoc.Map && value.Style == yamldoc.Flow && len(value.Children()) == 2 && value.Children()[1].Kind == yamldoc.Null:
		// Without its $, an unquoted reference is a mapping of one key.
		if path := options.SplitPath(value.Children()[0].Text); len(path) > 1 {
			s.confirm(value.Span(), path)
		}
	}
}

// isOneReference spares most values the search for their references.
func isOneReference(text string, options *reclass.Options) bool {
	return strings.HasPrefix(text, options.ReferenceOpen) && strings.Index(text, options.ReferenceClose) == len(text)-len(options.ReferenceClose)
}

// scanText finds each path of two or more names in value.Text[from:to], and looks at what stands around it.
func (s referenceScanner) scanText(value *yamldoc.Element, from, to int) {
	text, options := value.Text[:to], s.Options
	for next := from; ; {
		at := strings.Index(text[next:], options.Delimiter)
		if at < 0 {
			return
		}
		start, end := next+at, next+at
		for start > from && reclass.IsNameByte(text[start-1]) {
			start--
		}
		for strings.HasPrefix(text[end:], options.Delimiter) && end+len(options.Delimiter) < to && reclass.IsNameByte(text[end+len(options.Delimiter)]) {
			end = reclass.NameEnd(text, end+len(options.Delimiter))
		}
		if start < next+at && end > next+at {
			s.judge(value, text[from:start], start, end)
		}
		next = max(end, next+at+len(options.Delimiter))
	}
}

func (s referenceScanner) judge(value *yamldoc.Element, before string, start, end int) {
	options := s.Options
	isParam := strings.HasPrefix(value.Text[start:], salt.Param+options.Delimiter)
	if !isParam && !strings.ContainsAny(before[max(len(before)-1, 0):], "{(<") {
		return
	}
	// This one is escaped, or is a real reference in text that reclass never gets to parse, or is Kapitan's.
	if strings.HasSuffix(before, options.ReferenceOpen) || strings.HasSuffix(before, "?{") {
		return
	}
	opener := wrongOpener.FindString(before[max(len(before)-6, 0):])
	closer, after := closerOf.Replace(opener), value.Text[end:]
	if opener == "" || opener == "$" {
		closer = options.ReferenceClose
	}
	closed := strings.HasPrefix(strings.TrimPrefix(after, " "), closer)
	switch {
	case strings.HasSuffix(strings.TrimSuffix(before, opener), options.Escape):
		return
	case closed:
		after = after[strings.Index(after, closer)+len(closer):]
	case !isParam || opener == "" && len(value.Text) > end-start:
		return
	case opener != "" && strings.IndexAny(after[:min(len(after), 1)], "})>") == 0 && opener != "$":
		after = after[1:]
	}
	span := value.TextSpan(start-len(opener), len(value.Text)-len(after))
	s.confirm(span, options.SplitPath(value.Text[start:end]))
}

// confirm reports text with the form of a reference if it names a parameter, or any other value that a node has.
func (s referenceScanner) confirm(span source.Span, path []string) {
	if path[0] != salt.Param && !slices.ContainsFunc(s.Including(), func(node *model.Node) bool {
		value := node.Pillar.Get(path...)
		return value.Exists() && value.Kind() != reclass.Failed
	}) {
		return
	}
	meant := s.Options.SpellReference(path)
	f := s.Report(span, "this looks like a reference but is none, so nodes get it as it is written", fmt.Sprintf("write %s", meant))
	f.Subject, f.Fixes = meant, finding.Replace("Change to "+meant, span, meant, finding.ChangesValue)
	steps := s.Doc.Root.StepsTo(span.Start)
	if at := slices.IndexFunc(steps, func(step yamldoc.Step) bool { return step.Value.Span() == span }); at > 0 && steps[at-1].Value.Style == yamldoc.Flow {
		f.Fixes[0].Edits[0].NewText = "'" + meant + "'"
	}
}
