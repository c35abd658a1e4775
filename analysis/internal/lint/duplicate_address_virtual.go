package lint

import (
	"fmt"
	"net/netip"
	"slices"

	"k8s-pillar-ls/analysis/internal/dialect/salt"
	"k8s-pillar-ls/analysis/internal/reclass"
)

// The formula's service class makes one instance from parameters. Most models leave theirs to it.
const (
	defaultInstanceClass = "service.keepalived.cluster.single"
	defaultInstance      = "VIP"
)

// A virtualClaim is an address that keepalived moves between the nodes that have one router ID.
type virtualClaim struct {
	claim
	router reclass.Value
	// device names the interface that the address is put on.
	device reclass.Value
}

// checkVirtualAddresses compares the addresses that keepalived moves with each other, and with those of the machines.
func checkVirtualAddresses(site []*NodePass, owners map[netip.Addr]claim) {
	firstInSite := map[netip.Addr]virtualClaim{}
	for _, node := range site {
		firstOnNode := map[netip.Addr]virtualClaim{}
		for _, own := range virtualAddressesOf(node) {
			// A lone machine may serve its own address.
			if owner, isOwned := owners[own.address]; isOwned && owner.node != node {
				message := fmt.Sprintf("the virtual address of keepalived instance %s is the %s of %s", own.name, owner.name, owner.node.ID())
				reportClash(own.claim, owner, "virtual", message, "choose an address that no machine has")
			}
			if first, isTaken := firstOnNode[own.address]; isTaken {
				if first.name != own.name {
					reportClash(own.claim, first.claim, "instances", fmt.Sprintf("keepalived instances %s and %s have one address", first.name, own.name), "give each its own")
				}
				continue
			}
			firstOnNode[own.address] = own
			if first, isTaken := firstInSite[own.address]; !isTaken {
				firstInSite[own.address] = own
			} else if own.router.Kind().IsScalar() && first.router.Kind().IsScalar() && own.router.Text() != first.router.Text() {
				message := fmt.Sprintf("%s and %s have different virtual_router_ids, so both will hold their virtual address", node.ID(), first.node.ID())
				reportClash(own.claim, first.claim, "routers", message, "give each group its own address, or both one ID")
			}
		}
	}
}

func virtualAddressesOf(node *NodePass) (claims []virtualClaim) {
	add := func(instance string, value, router, device reclass.Value) {
		if own, isAddress := claimOf(node, instance, value); isAddress {
			claims = append(claims, virtualClaim{own, router, device})
		}
	}
	cluster := node.Get("keepalived", "cluster")
	if isTurnedOff(cluster) {
		return nil
	}
	if own := cluster.Get("instance", defaultInstance); lacksDefaultInstance(node) && !own.Get("address").Exists() && !isTurnedOff(own) {
		address := node.Get(salt.Param, "keepalived_vip_address")
		if !address.Exists() {
			address = node.Get(salt.Param, "cluster_vip_address")
		}
		device := own.Get("interface")
		if !device.Exists() {
			device = node.Get(salt.Param, "keepalived_vip_interface")
		}
		add(defaultInstance, address, node.Get(salt.Param, "keepalived_vip_virtual_router_id"), device)
	}
	for instance := range cluster.Get("instance").Items() {
		if isTurnedOff(instance) {
			continue
		}
		add(instance.Name(), instance.Get("address"), instance.Get("virtual_router_id"), instance.Get("interface"))
		for value := range instance.Get("addresses").Items() {
			add(instance.Name(), value, instance.Get("virtual_router_id"), instance.Get("interface"))
		}
	}
	return claims
}

func lacksDefaultInstance(node *NodePass) bool {
	return slices.ContainsFunc(node.node.Pillar.Absent(), func(include reclass.Include) bool { return include.Name == defaultInstanceClass })
}

func isTurnedOff(section reclass.Value) bool {
	enabled := section.Get("enabled")
	return enabled.Kind().IsScalar() && !enabled.IsTrue()
}
