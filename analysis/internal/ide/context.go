package ide

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/analysis/internal/yamldoc"
)

// A cursorContext says where in a file's structure a cursor is. It goes by indentation and brackets alone,
// because completion is wanted just when the text is not valid YAML.
type cursorContext struct {
	// path leads from the root, with "" for a list's item. For a key, it leads to the key's mapping.
	path  []string
	isKey bool
	// word is the name that is being typed, and typed its part before the cursor.
	word  source.Span
	typed string
	// siblings are the other keys of the mapping, or the other items of the list.
	siblings []string
	inFlow   bool
	// needsSpace is set right after a colon or dash.
	needsSpace bool
}

var (
	// A line is indentation, dashes, perhaps a key, and the rest.
	lineShape = regexp.MustCompile(`^( *)((?:-(?: +|$))*)(?:("[^"]*"|'[^']*'|[^\s#'"\[{][^#:]*?):(?:[ \t]+|$))?(?:&\S+ *)?`)
	flowToken = regexp.MustCompile(`"[^"\n]*"|'[^'\n]*'|#.*|[\[\]{},:]|[^\s\[\]{},:"'#]+`)
)

type outline struct {
	indent, dashes int
	// column is where the key or the item's content starts, and rest where the value does.
	column, rest int
	key          string
	isBlank      bool
}

func outlineOf(text string) outline {
	match := lineShape.FindStringSubmatchIndex(text)
	trimmed := strings.TrimSpace(text)
	o := outline{indent: match[3], dashes: strings.Count(text[match[4]:match[5]], "-"), column: match[5], rest: match[1], isBlank: trimmed == "" || trimmed[0] == '#'}
	if match[6] >= 0 {
		o.key = unquote(text[match[6]:match[7]])
	}
	return o
}

func unquote(text string) string { return strings.Trim(strings.TrimSpace(text), `"'`) }

func isWordByte(c byte) bool { return c > ' ' && strings.IndexByte(`[]{},:"'#`, c) < 0 }

// contextAt returns nil in a comment or a block of text.
func contextAt(file *source.File, offset int) *cursorContext {
	number := file.LineOf(offset)
	line := file.Line(number)
	offset = min(max(offset, line.Start), line.End)
	before := file.Text[line.Start:offset]
	if strings.HasPrefix(strings.TrimSpace(before), "#") || strings.Contains(before, " #") {
		return nil
	}
	own := outlineOf(before)
	c := &cursorContext{word: file.Span(offset, offset), needsSpace: strings.HasSuffix(before, ":") || own.dashes > 0 && strings.HasSuffix(before[:own.column], "-")}
	for c.word.Start > line.Start+own.rest && isWordByte(file.Text[c.word.Start-1]) {
		c.word.Start--
	}
	for c.word.End < line.End && isWordByte(file.Text[c.word.End]) {
		c.word.End++
	}
	c.typed = file.Text[c.word.Start:offset]

	for _, level := range append(ancestorsOf(file, number, own), ancestor{own, line.Start}) {
		c.path = append(c.path, make([]string, level.dashes)...)
		if level.key != "" {
			c.path = append(c.path, level.key)
		}
		switch rest := file.Text[min(level.start+level.rest, offset):offset]; {
		case strings.HasPrefix(rest, "[") || strings.HasPrefix(rest, "{"):
			return c.enterFlow(level.start+level.rest, line.End)
		case level.start != line.Start && (strings.HasPrefix(rest, "|") || strings.HasPrefix(rest, ">")):
			return nil
		}
	}
	c.isKey = own.key == "" && own.dashes == 0
	if own.key == "" {
		c.siblings = siblingsOf(file, number, own)
	}
	return c
}

type ancestor struct {
	outline
	start int
}

// ancestorsOf returns the lines above that the given one is nested in, outermost first.
func ancestorsOf(file *source.File, number int, inner outline) []ancestor {
	var found []ancestor
	for number--; number >= 0 && (inner.indent > 0 || inner.dashes > 0); number-- {
		text := file.Line(number).Text()
		if yamldoc.IndentOf(text) > inner.indent {
			continue
		}
		// A list's dashes may stand in the column of its key.
		outer := outlineOf(text)
		if outer.isBlank || outer.indent == inner.indent && (inner.dashes == 0 || outer.dashes > 0) {
			continue
		}
		if outer.dashes > 0 && (outer.column > inner.indent || outer.column == inner.indent && inner.dashes == 0) {
			// The key on the dash's line is a sibling.
			outer.key, outer.rest = "", outer.column
		}
		found, inner = append(found, ancestor{outer, file.Line(number).Start}), outer
	}
	slices.Reverse(found)
	return found
}

func siblingsOf(file *source.File, number int, own outline) []string {
	var names []string
	for _, step := range []int{-1, 1} {
		for other := number + step; other >= 0 && other < file.LineCount(); other += step {
			text := file.Line(other).Text()
			if yamldoc.IndentOf(text) > own.indent {
				continue
			}
			o := outlineOf(text)
			if o.isBlank || own.dashes == 0 && o.dashes > 0 && o.indent == own.indent {
				continue
			}
			// A list's item starts at its dash, and its first key stands beside that.
			if own.dashes == 0 && o.dashes > 0 && o.column == own.indent && step < 0 {
				names = append(names, o.key)
			}
			if o.indent < own.indent || (o.dashes > 0) != (own.dashes > 0) {
				break
			}
			value, _, _ := strings.Cut(text[o.rest:], " #")
			// The keys of another item are no siblings of this one's.
			if own.dashes == 0 || o.key == "" {
				names = append(names, cmp.Or(o.key, unquote(value)))
			}
		}
	}
	return names
}

// enterFlow reads on from an opening bracket to the cursor, and then to the end of the collection that holds it.
func (c *cursorContext) enterFlow(start, lineEnd int) *cursorContext {
	type level struct {
		isList, afterColon bool
		key                string
		names              []string
	}
	const lookAhead = 1000
	file := c.word.File
	var stack []*level
	var home *level
	reach := func() {
		for _, open := range stack {
			home = open
			if open.isList || open.afterColon {
				c.path = append(c.path, open.key)
			}
		}
		c.isKey = home != nil && !home.isList && !home.afterColon
	}
	text := file.Text[start:min(lineEnd+lookAhead, len(file.Text))]
	for _, match := range flowToken.FindAllStringIndex(text, -1) {
		token, end := text[match[0]:match[1]], start+match[1]
		if home == nil && (end > c.word.Start || len(stack) == 0 && match[0] > 0) {
			reach()
			if home == nil {
				return nil
			}
		}
		switch {
		case token == "[" || token == "{":
			stack = append(stack, &level{isList: token == "["})
			continue
		case len(stack) == 0 || token[0] == '#':
			continue
		}
		top := stack[len(stack)-1]
		if top == home && (token == "]" || token == "}" || token == ":" && top.isList) {
			if token == ":" {
				// The list is not closed yet, and that was the next key.
				top.names = top.names[:max(len(top.names)-1, 0)]
			}
			break
		}
		switch {
		case token == "]" || token == "}":
			stack = stack[:len(stack)-1]
		case token == "," || token == ":":
			top.afterColon = token == ":"
		case top.afterColon || start+match[0] <= c.word.Start && c.word.Start < end:
		case top.isList:
			top.names = append(top.names, unquote(token))
		default:
			top.key, top.names = unquote(token), append(top.names, unquote(token))
		}
	}
	if home == nil {
		reach()
		if home == nil {
			return nil
		}
	}
	c.inFlow, c.siblings = true, home.names
	return c
}
