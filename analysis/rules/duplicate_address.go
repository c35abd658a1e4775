package rules

import (
	"cmp"
	"fmt"
	"net/netip"
	"strings"

	"k8s-pillar-ls/analysis/finding"
	"k8s-pillar-ls/analysis/inventory"
	"k8s-pillar-ls/analysis/model"
	"k8s-pillar-ls/analysis/source"
)

var addressParams = [...]string{"single_address", "deploy_address"}

// An address is a node's value, with the line that gives it to the node and the line that states it.
type address struct {
	text            string
	written, origin source.Span
}

func (r *nodeReport) readAddresses(node *model.Node) {
	// A stand-in is no one machine.
	if !node.IsMachine() || node.Origin == inventory.Mapping {
		return
	}
	for i, name := range addressParams {
		value := node.Pillar.Get(inventory.Param, name)
		if parsed, err := netip.ParseAddr(value.Text()); err == nil && !parsed.IsLoopback() && !parsed.IsUnspecified() && !value.IsSecret() {
			r.addresses[i] = address{parsed.String(), value.Written().Span(), value.Origin().Written().Span()}
		}
	}
}

func (r *Result) reportDuplicateAddresses(found *collector, reports []*nodeReport) {
	type claim struct{ cluster, address string }
	holders := make(map[claim]int, len(r.Machines))
	for p, param := range addressParams {
		clear(holders)
		for i, node := range r.Machines {
			own := reports[i].addresses[p]
			if own.text == "" {
				continue
			}
			// In a model without clusters, each domain is a site of its own.
			_, domain, _ := strings.Cut(node.ID, ".")
			key := claim{cmp.Or(node.Cluster, domain), own.text}
			holder, isTaken := holders[key]
			if !isTaken {
				holders[key] = i
				continue
			}
			first, other := r.Machines[holder], reports[holder].addresses[p]
			// Two nodes that take one line's value differ only in where they pick it.
			at, related := own.origin, other.origin
			if at == related {
				at, related = own.written, other.written
			}
			f := finding.New(finding.DuplicateAddress, at, fmt.Sprintf("%s has the %s of %s, %s", node.ID, param, first.ID, own.text), "give each node its own")
			f.Subject = param
			if related != at && related.File != nil {
				f.Related = []finding.Related{{Span: related, Message: first.ID + " gets it here"}}
			}
			found.add(f, node, first)
		}
	}
}
