package lint

import (
	"cmp"
	"fmt"
	"net/netip"
	"strings"

	"k8s-pillar-ls/analysis/internal/dialect/salt"
	"k8s-pillar-ls/analysis/internal/finding"
	"k8s-pillar-ls/analysis/internal/reclass"
)

var duplicateAddress = &Rule{
	Name:     "duplicate-address",
	Severity: finding.Warning,
	Summary:  "two nodes of a cluster have one address",
	Cluster:  checkAddressesDiffer,
}

func checkAddressesDiffer(p *ClusterPass) {
	type claim struct{ site, address string }
	type holder struct {
		id    string
		value reclass.Value
	}
	for _, param := range []string{"single_address", "deploy_address"} {
		holders := map[claim]holder{}
		for node := range p.Machines() {
			value := node.Get(salt.Param, param)
			address, err := netip.ParseAddr(value.Text())
			// A stand-in is no one machine.
			if node.Origin() == salt.Mapping || err != nil || address.IsLoopback() || address.IsUnspecified() {
				continue
			}
			// In a model without clusters, each domain is a site of its own.
			_, domain, _ := strings.Cut(node.ID(), ".")
			key := claim{cmp.Or(p.Name, domain), address.String()}
			first, isTaken := holders[key]
			if !isTaken {
				holders[key] = holder{node.ID(), value}
				continue
			}
			if value.IsSecret() || first.value.IsSecret() {
				continue
			}
			// Two nodes that take one line's value differ only in where they pick it.
			at, related := value.Origin().Written().Span(), first.value.Origin().Written().Span()
			if at == related {
				at, related = value.Written().Span(), first.value.Written().Span()
			}
			f := p.Report(at, fmt.Sprintf("%s has the %s of %s, %s", node.ID(), param, first.id, address), "give each node its own")
			f.Subject = param
			f.Affects(finding.NodeIDs{node.ID(), first.id})
			if related != at && related.File != nil {
				f.Related = []finding.Related{{Span: related, Message: first.id + " gets it here"}}
			}
		}
	}
}
