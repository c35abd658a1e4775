package lint

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/finding"
	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/analysis/internal/yamldoc"
	"k8s-pillar-ls/internal/suggest"
)

const suppressionMark = "k8s-pillar-ls:"

var (
	suppressionComment = regexp.MustCompile(`(?m)(?:^|[ \t\x{FEFF}])(#[ \t]*k8s-pillar-ls:[ \t]*([\w-]*)[ \t]*([^\r\n]*))`)
	ruleWord           = regexp.MustCompile(`^([\w-]+)[ \t]*(,?)[ \t]*`)
)

// A suppression silences one rule on one line, or in the whole file if line is 0.
type suppression struct {
	rule string
	line int
}

func (s suppression) compare(other suppression) int {
	return cmp.Or(s.line-other.line, strings.Compare(s.rule, other.rule))
}

// A commentFault is an ignore comment that silences less than it seems to.
type commentFault struct {
	comment         source.Span
	message, remedy string
}

// readSuppressions returns a file's suppressions, sorted.
func readSuppressions(doc *yamldoc.Doc, ruleNames []string) (suppressions []suppression, faults []commentFault) {
	file := doc.File
	if !strings.Contains(file.Text, suppressionMark) {
		return nil, nil
	}
	// contentLine is where the last search for content ended. A run of comments shares it.
	contentLine := 0
	for _, match := range suppressionComment.FindAllStringSubmatchIndex(file.Text, -1) {
		comment := file.Span(match[2], match[3])
		if doc.IsInScalar(comment.Start) {
			continue
		}
		line := comment.Line()
		switch verb := file.Text[match[4]:match[5]]; {
		case verb != "ignore" && verb != "ignore-file":
			faults = append(faults, commentFault{comment, "this comment silences nothing", "write ignore RULE or ignore-file RULE"})
			continue
		case verb == "ignore-file" || doc.Root == nil || comment.Start < doc.Root.FullSpan().Start:
			line = 0
		case strings.TrimSpace(file.Text[file.LineAt(comment.Start).Start:comment.Start]) == "":
			// A comment on a line of its own is about the next line that has content.
			contentLine = nextContentLine(file, max(line, contentLine))
			line = contentLine
		}

		// After the rules may come a reason, so a word must be a rule only at the start or after a comma.
		for rest, expected := file.Text[match[6]:match[7]], true; ; {
			word := append(ruleWord.FindStringSubmatch(rest), "", "", "")
			if slices.Contains(ruleNames, word[1]) {
				suppressions = append(suppressions, suppression{word[1], line})
				rest, expected = rest[len(word[0]):], word[2] != ""
				continue
			}
			if expected {
				fault := commentFault{comment, "this comment names a rule that does not exist, or none", "see k8s-pillar-ls rules"}
				if nearest := suggest.Nearest(word[1], slices.Values(ruleNames)); nearest != "" {
					fault.remedy = fmt.Sprintf("did you mean %s?", nearest)
				}
				faults = append(faults, fault)
			}
			break
		}
	}
	slices.SortFunc(suppressions, suppression.compare)
	return suppressions, faults
}

// nextContentLine returns the first one-based line from the given one on that is neither blank nor a comment.
func nextContentLine(file *source.File, line int) int {
	for ; line < file.LineCount(); line++ {
		if text := strings.TrimSpace(file.Line(line - 1).Text()); text != "" && text[0] != '#' {
			break
		}
	}
	return line
}

func (r *run) isSuppressed(f *finding.Finding) bool {
	path := f.Span.File.Path
	suppressions := r.suppressions[path]
	silences := func(line int) bool {
		_, found := slices.BinarySearchFunc(suppressions, suppression{f.Rule, line}, suppression.compare)
		return found
	}
	return len(suppressions) > 0 && (silences(0) || silences(f.Span.Line()) || silences(keyLine(r.File(path).Content().Doc, f.Span.Start)))
}

// keyLine returns the line of the key or dash whose scalar holds offset, since no comment can stand inside a block of text.
func keyLine(doc *yamldoc.Doc, offset int) int {
	steps := doc.Root.StepsTo(offset)
	if len(steps) == 0 || !steps[len(steps)-1].Value.IsScalar() {
		return 0
	}
	return cmp.Or(steps[len(steps)-1].Key, steps[len(steps)-1].Value).Span().Line()
}
