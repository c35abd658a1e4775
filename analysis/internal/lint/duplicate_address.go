package lint

import (
	"fmt"
	"net/netip"

	"k8s-pillar-ls/analysis/internal/dialect/salt"
	"k8s-pillar-ls/analysis/internal/finding"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/yamldoc"
	"k8s-pillar-ls/internal/words"
)

var duplicateAddress = &Rule{
	Name:     "duplicate-address",
	Severity: finding.Warning,
	Summary:  "two nodes, hosts or virtual addresses of a cluster have one address",
	Kinds:    withClusters,
	Cluster:  checkAddressesDiffer,
}

// A claim is one use of an address on a node.
type claim struct {
	node *NodePass
	// name is that of the parameter, host or keepalived instance.
	name    string
	value   reclass.Value
	address netip.Addr
}

// claimOf is false for a value that is no address of one machine.
func claimOf(node *NodePass, name string, value reclass.Value) (claim, bool) {
	address, err := netip.ParseAddr(value.Text())
	return claim{node, name, value, address}, err == nil && !address.IsLoopback() && !address.IsUnspecified()
}

func checkAddressesDiffer(p *ClusterPass) {
	for _, site := range p.Sites() {
		owners, reported := map[netip.Addr]claim{}, map[netip.Addr]bool{}
		for _, param := range []string{"single_address", "deploy_address"} {
			checkMachineAddresses(site, param, owners, reported)
		}
		checkVirtualAddresses(site, owners)
		checkHosts(site, reported)
	}
}

// checkMachineAddresses adds to owners the first machine that has each address, and to reported those that two have.
func checkMachineAddresses(site []*NodePass, param string, owners map[netip.Addr]claim, reported map[netip.Addr]bool) {
	holders := map[netip.Addr]claim{}
	for _, node := range site {
		own, isAddress := claimOf(node, param, node.Get(salt.Param, param))
		// A stand-in is no one machine.
		if !isAddress || node.Origin() == salt.Mapping {
			continue
		}
		if first, isTaken := holders[own.address]; isTaken {
			reported[own.address] = true
			reportClash(own, first, param, fmt.Sprintf("%s has the %s of %s", node.ID(), param, first.node.ID()), "give each node its own")
			continue
		}
		holders[own.address] = own
		if first, isTaken := owners[own.address]; !isTaken {
			owners[own.address] = own
		} else if first.node != node && !reported[own.address] {
			reportClash(own, first, "other network", fmt.Sprintf("the %s of %s is the %s of %s", param, node.ID(), first.name, first.node.ID()), "give each node its own")
		}
	}
}

// checkHosts reports two hosts of one series, such as ctl01 and ctl02. Hosts of other names may be aliases.
func checkHosts(site []*NodePass, reported map[netip.Addr]bool) {
	// The nodes of a cluster share their hosts, so one node speaks for each class that has the last word on them.
	seen := map[*yamldoc.Element]bool{}
	for _, node := range site {
		hosts := node.Get("linux", "network", "host")
		last := hosts.Written().Key
		if hosts.Kind() != reclass.Map || seen[last] {
			continue
		}
		seen[last] = true
		holders := map[netip.Addr][]claim{}
		for host := range hosts.Items() {
			own, isAddress := claimOf(node, host.Name(), host.Get("address"))
			if !isAddress || reported[own.address] {
				continue
			}
			for _, first := range holders[own.address] {
				if isNumbered(own.name) && isNumbered(first.name) && words.AreNumberedAlike(own.name, first.name) {
					reported[own.address] = true
					reportClash(own, first, "host", fmt.Sprintf("host %s has the address of host %s", own.name, first.name), "give each host its own")
					break
				}
			}
			holders[own.address] = append(holders[own.address], own)
		}
	}
}

func isNumbered(name string) bool { return words.WithoutDigits(name) != name }

func reportClash(own, first claim, subject, message, remedy string) {
	if own.value.IsSecret() || first.value.IsSecret() {
		return
	}
	// Two uses of one line's value differ only in where they pick it.
	at, related := own.value.Origin().Written().Span(), first.value.Origin().Written().Span()
	if at == related {
		at, related = own.value.Written().Span(), first.value.Written().Span()
	}
	f := own.node.Report(at, fmt.Sprintf("%s, %s", message, own.address), remedy)
	f.Subject = subject
	f.Affects(finding.NodeIDs{own.node.ID(), first.node.ID()})
	if related != at && related.File != nil {
		f.Related = []finding.Related{{Span: related, Message: first.node.ID() + " gets it here"}}
	}
}
