package yamldoc

import (
	"regexp"
	"strings"

	"gopkg.in/yaml.v3"
)

// This file bridges the places where yaml.v3 and reclass's parser, libyaml, disagree.

// Private-use characters stand in for text that only yaml.v3 refuses. Each takes one column, like the original.
const (
	maskedSlash        = "\U0010FFF0\U0010FFF1"
	maskedQuestionMark = "\U0010FFF2"
)

var (
	refusedByYAMLv3 = regexp.MustCompile(`\\\\|\\/|[^\s\[{,\\]\?+|(?m:^%YAML 1\.2)`)
	mask            = strings.NewReplacer(`\/`, maskedSlash, "?", maskedQuestionMark, "%YAML 1.2", "%YAML 1.1")
	unmask          = strings.NewReplacer(maskedSlash, `\/`, maskedQuestionMark, "?")
	unmaskEscapes   = strings.NewReplacer(maskedSlash, "/", maskedQuestionMark, "?")
)

// decodeLeniently also accepts "\/", a ? inside a flow scalar and %YAML 1.2, as libyaml does.
func decodeLeniently(text string) (*yaml.Node, error) {
	tree, err := decode(text)
	if err == nil {
		return tree, nil
	}
	masked := refusedByYAMLv3.ReplaceAllStringFunc(text, mask.Replace)
	if masked == text {
		return nil, err
	}
	tree, err = decode(masked)
	if tree != nil {
		unmaskTree(tree)
	}
	return tree, err
}

func unmaskTree(n *yaml.Node) {
	if n.Style&yaml.DoubleQuotedStyle != 0 {
		n.Value = unmaskEscapes.Replace(n.Value)
	} else {
		n.Value = unmask.Replace(n.Value)
	}
	for _, child := range n.Content {
		unmaskTree(child)
	}
}

var tabBeforeComment = regexp.MustCompile(`(?m)^ *#.*\n(?:\s*\n)? *(\t)[ \t]*#`)

// refuseTabbedComments reports a comment indented with a tab, which yaml.v3 lets through after another comment.
func (c *converter) refuseTabbedComments() {
	if !strings.Contains(c.text, "\t") {
		return
	}
	for _, match := range tabBeforeComment.FindAllStringSubmatchIndex(c.text, -1) {
		tab := match[2]
		steps := c.doc.Root.StepsTo(tab)
		if inner := steps[len(steps)-1].Value; inner.Style == Plain || !inner.Span().Touches(tab) {
			c.fail(tab, tab+1, tabMessage)
		}
	}
}
