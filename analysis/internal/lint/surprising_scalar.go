package lint

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/finding"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/secret"
	"k8s-pillar-ls/analysis/internal/yamldoc"
)

var surprisingScalar = &Rule{
	Name:     "surprising-scalar",
	Severity: finding.Warning,
	Summary:  "YAML reads a value as something else than it looks",
	File: func(p *FilePass) {
		checkNoBreakSpaces(p)
		p.EachValue(func(steps []yamldoc.Step) { checkScalar(p, steps) })
	},
	Node: func(p *NodePass) {
		checkRespellings(p)
		checkRetypings(p)
	},
	Deployment: checkTestedTexts,
}

var (
	versionKey   = regexp.MustCompile(`(?i)version|release|revision|branch|(?:^|[_-])(?:ver|tag)s?(?:$|[_-])`)
	modeKey      = regexp.MustCompile(`(?i)mode|mask|perm|chmod`)
	fileMode     = regexp.MustCompile(`^0[0-7]{3,4}$`)
	leadingZero  = regexp.MustCompile(`^0\d+$`)
	trailingZero = regexp.MustCompile(`^\d+\.\d+0$`)
	// A boolean after these is in JSON, which spells it in lower case, or in the middle of a name or an address.
	unmeantBefore = regexp.MustCompile(`(?:"\s*:\s*|://|[\w][-_./@])$`)
)

// checkScalar reports a number that cannot have been meant as one, whatever uses it.
func checkScalar(p *FilePass, steps []yamldoc.Step) {
	value := steps[len(steps)-1].Value
	if value.Kind != yamldoc.Int && value.Kind != yamldoc.Float || value.Span().Text() == value.Text || value.FullSpan() != value.Span() && value.Anchor() == "" {
		return
	}
	written, key, hidden := value.Span().Text(), "", value.File.IsSecret
	for i, step := range steps[1:] {
		hidden = hidden || reclass.IsSecretStep(steps[i].Value, step)
		if step.Key != nil {
			key = step.Key.Text
		}
	}
	// Another class may say that such a value is a password.
	hidden = hidden || reclass.IsLabelledKey(key) && len(steps) > 1 && steps[len(steps)-2].Value.PairCount() == 1
	var reading string
	switch {
	case strings.Contains(written, ":"):
		reading = "a number in base 60"
	case trailingZero.MatchString(written) && versionKey.MatchString(key):
		reading = "a decimal number"
	case leadingZero.MatchString(written) && !modeKey.MatchString(key) && (hidden || strings.TrimLeft(written[:len(written)-1], "0") != ""):
		reading = "an octal number"
		if p.Doc.Loader == yamldoc.Salt {
			reading = "a number"
		}
	default:
		return
	}
	message := fmt.Sprintf("YAML reads %s as %s, so nodes get %s", written, reading, value.Text)
	if hidden || !trailingZero.MatchString(written) && mayFeedSecret(p, steps) {
		message = fmt.Sprintf("YAML reads this as %s, so nodes get other digits than are written", reading)
	}
	reportQuotable(p.pass, value, message)
}

// mayFeedSecret reports whether an alias or a reference may make a password of a value.
func mayFeedSecret(p *FilePass, steps []yamldoc.Step) bool {
	// The reference may be in any file.
	p.isVolatile = true
	var path []string
	for _, step := range steps {
		if step.Value.Anchor() != "" {
			return true
		}
		if step.Key != nil && step.Value != p.Parameters() {
			path = append(path, p.Options.KeyName(step.Key))
		}
	}
	return p.run.IsSourceOfSecret(path)
}

var spaceThatMatters = regexp.MustCompile(`(?m)^(?:[ -]*|[ -]*[\w~=.-]+:)(` + yamldoc.NoBreakSpace + `+)`)

// checkNoBreakSpaces reports those that stand where YAML needs a space, in a file that is valid all the same.
func checkNoBreakSpaces(p *FilePass) {
	doc := p.Doc
	if len(doc.Errors) > 0 || !strings.Contains(doc.File.Text, yamldoc.NoBreakSpace) {
		return
	}
	for _, match := range spaceThatMatters.FindAllStringSubmatchIndex(doc.File.Text, -1) {
		span, steps := doc.File.Span(match[2], match[3]), doc.Root.StepsTo(match[2])
		if len(steps) == 0 || steps[len(steps)-1].Value.IsScalar() && steps[len(steps)-1].Value.Style != yamldoc.Plain && steps[len(steps)-1].Value.Span().Start < span.Start {
			continue
		}
		f := p.Report(span, "YAML takes this no-break space (U+00A0) for a letter, so the line does not mean what it shows", "use an ordinary space")
		f.Fixes = finding.Replace("Use ordinary spaces", span, strings.ReplaceAll(span.Text(), yamldoc.NoBreakSpace, " "), finding.ChangesValue)
	}
}

func reportQuotable(p *pass, value *yamldoc.Element, message string) *finding.Finding {
	f := p.Report(value.Span(), message, "put it in quotes")
	f.Fixes = finding.Replace("Put the value in quotes", value.Span(), "'"+value.Span().Text()+"'", finding.ChangesValue)
	return f
}

// checkRetypings reports text whose quotes are lost on the way into a generated node's file, and its meaning with them.
func checkRetypings(p *NodePass) {
	for _, retyped := range p.node.Pillar.Retypings() {
		text, origin := retyped.From.Text(), retyped.From.Origin()
		isNumber := retyped.Kind == reclass.Int || retyped.Kind == reclass.Float
		isCut := strings.HasPrefix(text, retyped.Text+" #") || strings.HasPrefix(text, "#")
		if !isCut && (!isNumber || fileMode.MatchString(text) && modeKey.MatchString(origin.Name())) {
			continue
		}
		outcome := retyped.Text
		if retyped.From.IsSecret() || !secret.IsHarmless(text) {
			outcome = "another value"
		}
		f := p.Report(origin.Written().Span(),
			"Salt writes this into the node's file without quotes, so the node gets "+outcome, `quote it twice where it is handed over, as in "'…'"`)
		if handover := retyped.From.Written().Span(); handover != f.Span {
			f.Related = []finding.Related{{Span: handover, Message: "it is handed to the node here"}}
		}
	}
}

// checkRespellings reports a scalar that a reference puts into a string as text that nobody wrote.
func checkRespellings(p *NodePass) {
	for _, reference := range p.Respellings() {
		value := p.Follow(reference)
		place := value.Origin().Written()
		if place.Value == nil || place.Value.Style != yamldoc.Plain || !place.Value.IsScalar() || place.Value.Text != value.Text() {
			continue
		}
		written := place.Value.Span().Text()
		var f *finding.Finding
		switch kind := value.Kind(); {
		case kind == reclass.Null && p.IsMachine():
			f = p.Report(place.Span(),
				fmt.Sprintf("%s has no value, so the text that uses it gets the word %s", value.Origin().Name(), p.Options().NullInText()), "give it a value, or '' for none")
		case value.IsSecret() && (kind == reclass.Int || kind == reclass.Float):
			f = reportQuotable(p.pass, place.Value, "YAML reads this as a number, so the text that uses it gets other digits than are written")
		case value.IsSecret():
		case kind == reclass.Int && leadingZero.MatchString(written), kind == reclass.Float && trailingZero.MatchString(written) && written[0] != '0',
			kind == reclass.Bool && (!slices.Contains([]string{"true", "false"}, strings.ToLower(written)) || unmeantBefore.MatchString(textBefore(reference))):
			f = reportQuotable(p.pass, place.Value, fmt.Sprintf("YAML reads %s as %s, so the text that uses it gets %s", written, kind, value.Text()))
		}
		if f != nil {
			f.Related = []finding.Related{{Span: reference.Span(), Message: "it goes into this text"}}
		}
	}
}

// textBefore returns the last few characters in front of a reference.
func textBefore(reference *reclass.Reference) string {
	const enough = 64
	start, _ := reference.Offsets()
	end := min(start, len(reference.Element.Text))
	return reference.Element.Text[max(end-enough, 0):end]
}
