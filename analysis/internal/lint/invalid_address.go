package lint

import (
	"regexp"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/address"
	"k8s-pillar-ls/analysis/internal/dialect/salt"
	"k8s-pillar-ls/analysis/internal/finding"
	"k8s-pillar-ls/analysis/internal/kubernetes"
	"k8s-pillar-ls/analysis/internal/yamldoc"
)

var invalidAddress = &Rule{
	Name:     salt.InvalidAddress,
	Severity: finding.Warning,
	Summary:  "text is meant as an address or range, and is none",
	File:     checkAddresses,
	Model:    adoptCensusFindings,
}

var lastPartAfterReference = regexp.MustCompile(`^\$\{[^{}]+\}\.(\d+)(?:/\d+)?$`)

func checkAddresses(p *FilePass) {
	if address.MayBeIn(p.Doc.File.Text) {
		p.EachValue(func(steps []yamldoc.Step) { checkAddress(p, steps) })
	}
}

func checkAddress(p *FilePass, steps []yamldoc.Step) {
	value := steps[len(steps)-1].Value
	if value.Kind != yamldoc.String {
		return
	}
	fault := ""
	switch text := value.Text; {
	case address.MayBeFaulty(text):
		fault = address.Fault(innermostKey(steps), text)
	case strings.HasPrefix(text, "$") && isDigit(text[len(text)-1]):
		if parts := lastPartAfterReference.FindStringSubmatch(text); parts != nil && address.IsKey(innermostKey(steps)) {
			fault = address.FaultOfPart(parts[1])
		}
	}
	if fault != "" && !isLeftToSchema(steps) {
		p.Report(value.Span(), "this is no address: "+fault, "correct it")
	}
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// innermostKey returns the key of a value, or of the list that it is in.
func innermostKey(steps []yamldoc.Step) string {
	for _, step := range slices.Backward(steps) {
		if step.Key != nil {
			return step.Key.Text
		}
	}
	return ""
}

// isLeftToSchema reports whether network-schema checks a value. For that, a host may be any name.
func isLeftToSchema(steps []yamldoc.Step) bool {
	var path []string
	for _, step := range steps {
		if step.Key != nil {
			path = append(path, step.Key.Text)
		}
	}
	_, _, isIn := kubernetes.Split(path)
	return isIn && innermostKey(steps) != "host"
}
