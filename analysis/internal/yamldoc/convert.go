package yamldoc

import (
	"cmp"
	"fmt"
	"strings"
	"unsafe"

	"gopkg.in/yaml.v3"

	"k8s-pillar-ls/analysis/internal/source"
)

var (
	tooDeepMessage = fmt.Sprintf("values are nested deeper than the limit of %d levels", MaxDepth)
	tooManyMessage = fmt.Sprintf("the file has more than the limit of %d keys and values, counting what aliases repeat", MaxElements)
	tooLongMessage = fmt.Sprintf("aliases repeat more than the limit of %d MiB of text", MaxText>>20)
)

// maxErrors keeps a file that is wrong throughout from flooding its reader.
const maxErrors = 20

// A converter turns yaml.v3's tree into Elements.
type converter struct {
	doc     *Doc
	text    string
	cursor  cursor
	anchors map[string]*anchored
	// count, deepest and length are measured with aliases expanded. repeated is the part of length that they add.
	count, deepest, length, repeated int
	overLimit                        bool
}

type anchored struct {
	node                 *Element
	count, depth, length int
	finished             bool
}

func convert(doc *Doc, text string, tree *yaml.Node) {
	c := converter{doc: doc, text: text, cursor: newCursor(text)}
	doc.Root = new(Element)
	c.element(doc.Root, tree, 0, false)
	if c.overLimit {
		doc.Root, doc.Repeats = nil, nil
		return
	}
	doc.Count, doc.RepeatedText = c.count, c.repeated
	c.refuseTabbedComments()
}

func (c *converter) fail(start, end int, message string) {
	if len(c.doc.Errors) < maxErrors {
		c.doc.Errors = append(c.doc.Errors, Error{Span: c.doc.File.Span(start, end), Message: message})
	}
}

func (c *converter) failAt(n *Element, message string) {
	c.fail(n.FullSpan().Start, int(n.end), message)
}

func (c *converter) checkLimits(at int) {
	var message string
	switch {
	case c.overLimit:
		return
	case c.deepest > MaxDepth:
		message = tooDeepMessage
	case c.count > MaxElements:
		message = tooManyMessage
	case c.repeated > MaxText:
		message = tooLongMessage
	default:
		return
	}
	c.overLimit = true
	c.doc.Errors = []Error{{Span: c.doc.File.Span(at, at), Message: message, Limit: true}}
}

func (c *converter) element(n *Element, y *yaml.Node, depth int, inFlow bool) {
	start := c.cursor.seek(y.Line, y.Column)
	n.File, n.start, n.end = c.doc.File, int32(start), int32(start)
	c.count++
	c.deepest = max(c.deepest, depth)
	c.checkLimits(start)
	if c.overLimit {
		return
	}
	if y.Anchor != "" || y.Style&yaml.TaggedStyle != 0 || y.Kind == yaml.ScalarNode && strings.HasPrefix(c.text[start:], "! ") {
		n.rare = &rare{anchor: y.Anchor, properties: n.start, hasProperties: true}
		empty := y.Kind == yaml.ScalarNode && y.Value == "" && y.Style&^yaml.TaggedStyle == 0
		n.start = int32(skipProperties(c.text, start, empty, y))
		n.end = n.start
	}
	if y.Anchor == "" {
		c.content(n, y, depth, inFlow)
		return
	}

	if c.anchors[y.Anchor] != nil && c.doc.Loader != Serde {
		c.fail(start, start+1+len(y.Anchor), "this anchor is already defined, and reclass refuses a second definition; rename it")
	} else if c.anchors == nil {
		c.anchors = map[string]*anchored{}
	}
	anchor := &anchored{node: n}
	c.anchors[y.Anchor] = anchor
	countBefore, deepestBefore, lengthBefore := c.count, c.deepest, c.length
	c.deepest = depth
	c.content(n, y, depth, inFlow)
	anchor.count, anchor.depth, anchor.finished = c.count-countBefore, c.deepest-depth, true
	anchor.length = c.length - lengthBefore
	c.deepest = max(c.deepest, deepestBefore)
}

func (c *converter) content(n *Element, y *yaml.Node, depth int, inFlow bool) {
	switch y.Kind {
	case yaml.ScalarNode:
		c.scalar(n, y, inFlow)
	case yaml.AliasNode:
		c.alias(n, y, depth)
	default:
		c.collection(n, y, depth, inFlow)
	}
}

func (c *converter) alias(n *Element, y *yaml.Node, depth int) {
	n.end = min(n.start+int32(1+len(y.Value)), int32(len(c.text)))
	anchor := c.anchors[y.Value]
	if anchor == nil || !anchor.finished {
		n.Text = "None"
		c.failAt(n, "this alias is inside the value that it stands for, so it never ends")
		return
	}
	n.Kind, n.Text, n.rare = Alias, y.Value, &rare{target: anchor.node}
	c.count += anchor.count
	c.length += anchor.length
	c.repeated += anchor.length
	c.deepest = max(c.deepest, depth+anchor.depth)
	c.checkLimits(int(n.start))
}

func (c *converter) scalar(n *Element, y *yaml.Node, inFlow bool) {
	switch {
	case y.Style&yaml.SingleQuotedStyle != 0:
		n.Style = SingleQuoted
	case y.Style&yaml.DoubleQuotedStyle != 0:
		n.Style = DoubleQuoted
	case y.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		n.Style = BlockText
	}
	n.end = int32(scalarEnd(c.text, int(n.start), n.Style, y.Value))
	n.Kind, n.Text = String, y.Value
	written := c.text[n.start:n.end]
	if written == y.Value {
		// Sharing the file's bytes lets the parser's copy go.
		n.Text = written
	}

	var err error
	switch {
	case y.Tag == "!!python/unicode" && c.doc.Loader == Salt:
	case y.Style&yaml.TaggedStyle != 0:
		n.Kind, n.Text, err = typeTagged(y.Tag, n.Text)
	case n.Style == DoubleQuoted && hasEscape(written, '\''):
		c.failAt(n, `\' is no escape in double quotes; remove the backslash`)
	case n.Style != Plain:
	case inFlow && strings.HasSuffix(written, ":"):
		c.failAt(n, "inside [ ] or { } a colon needs a space after it, or the value needs quotes")
	case strings.HasPrefix(written, source.BOM):
		c.failAt(n, "a byte order mark stands in the middle of the file; remove it")
	default:
		n.Kind, n.Text, err = c.doc.Loader.typePlain(n.Text)
	}
	if err != nil {
		c.failAt(n, err.Error())
	}
	c.length += len(n.Text)
	if len(n.Text) > landmarkGap {
		n.rare = cmp.Or(n.rare, new(rare))
		n.rare.index = new(textIndex)
	}
}

func (c *converter) collection(n *Element, y *yaml.Node, depth int, inFlow bool) {
	n.Kind = List
	if y.Kind == yaml.MappingNode {
		n.Kind = Map
	}
	if y.Style&yaml.FlowStyle != 0 {
		n.Style = Flow
	}
	children := make([]Element, len(y.Content))
	n.first, n.count = unsafe.SliceData(children), int32(len(children))
	for i, child := range y.Content {
		node := &children[i]
		c.element(node, child, depth+1, inFlow || n.Style == Flow)
		if c.overLimit {
			return
		}
		isKey := n.Kind == Map && i%2 == 0
		if !isKey {
			c.refuseBareIndicator(node)
		}
		if node.start == node.end && node.rare == nil && n.Kind == Map && !isKey {
			// yaml.v3 puts some empty values at the token that follows them.
			node.start = int32(afterColon(c.text, int(children[i-1].end)))
			node.end = node.start
		}
		n.end = max(n.end, node.end)
	}
	if n.Style == Flow {
		n.end = int32(flowEnd(c.text, n))
	}
	if y.Style&yaml.TaggedStyle != 0 && y.Tag != "!!map" && y.Tag != "!!seq" {
		c.fail(n.FullSpan().Start, int(n.start), errUnknownTag.Error())
	}
	if n.Kind == Map {
		c.settleKeys(n)
	}
}

// refuseBareIndicator reports the two plain words that PyYAML knows only as keys.
func (c *converter) refuseBareIndicator(value *Element) {
	if value.Kind != Merge && (value.Kind != String || value.Text != "=" || value.Style != Plain || value.rare != nil) {
		return
	}
	value.Kind = String
	if c.doc.Loader != Serde {
		c.failAt(value, fmt.Sprintf("reclass cannot load a bare %s as a value; quote it", value.Text))
	}
}
