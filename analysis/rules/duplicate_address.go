package rules

import (
	"fmt"
	"net/netip"

	"k8s-pillar-ls/analysis/finding"
	"k8s-pillar-ls/analysis/inventory"
	"k8s-pillar-ls/analysis/model"
	"k8s-pillar-ls/analysis/reclass"
)

var addressParams = [...]string{"single_address", "deploy_address"}

func (r *nodeReport) readAddresses(node *model.Node) {
	// A stand-in is no one machine.
	if !node.IsMachine() || node.Origin == inventory.Mapping {
		return
	}
	for i, name := range addressParams {
		value := node.Pillar.Get(inventory.Param, name)
		if address, err := netip.ParseAddr(value.Text()); err == nil && !address.IsLoopback() && !address.IsUnspecified() && !value.IsSecret() {
			r.addresses[i] = address.String()
		}
	}
}

func (r *Result) reportDuplicateAddresses(found *collector, reports []*nodeReport) {
	type claim struct{ cluster, param, address string }
	holders := make(map[claim]*model.Node, len(r.Machines))
	for i, node := range r.Machines {
		for p, address := range reports[i].addresses {
			key := claim{node.Cluster, addressParams[p], address}
			if address == "" {
				continue
			}
			first := holders[key]
			if first == nil {
				holders[key] = node
				continue
			}
			own, other := node.Pillar.Get(inventory.Param, key.param), first.Pillar.Get(inventory.Param, key.param)
			own, other = whereTheyPart(own, other)
			f := finding.New(finding.DuplicateAddress, own.Written().Span(),
				fmt.Sprintf("%s has the %s of %s, %s", node.ID, key.param, first.ID, address), "give each node its own")
			if span := other.Written().Span(); span != f.Span && span.File != nil {
				f.Related = []finding.Related{{Span: span, Message: first.ID + " gets it here"}}
			}
			f.Subject = key.param
			found.add(f, node, first)
		}
	}
}

// whereTheyPart follows two equal values towards their origins, as far as they do not meet.
func whereTheyPart(own, other reclass.Value) (reclass.Value, reclass.Value) {
	if own.Origin().Written() != other.Origin().Written() {
		return own.Origin(), other.Origin()
	}
	return own, other
}
