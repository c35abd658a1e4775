package display

import (
	"strings"

	"k8s-pillar-ls/analysis/internal/reclass"
)

// AppendPillar appends a node's parameters, applications and classes as a YAML mapping at the given indentation.
func AppendPillar(out []byte, pillar *reclass.Pillar, indent int, secrecy Secrecy) []byte {
	margin := strings.Repeat(" ", indent)
	out = AppendYAML(append(out, margin+"parameters:"...), pillar.Remembering().Parameters(), indent, secrecy)
	for _, list := range []struct {
		key   string
		names []string
	}{{"applications", pillar.Applications()}, {"classes", pillar.ClassNames()}} {
		out = append(out, margin+list.key+":"...)
		if len(list.names) == 0 {
			out = append(out, " []"...)
		}
		for _, name := range list.names {
			out = AppendString(append(out, "\n"+margin+"  - "...), name)
		}
		out = append(out, '\n')
	}
	return out
}
