package lint

import (
	"cmp"
	"fmt"
	"regexp"

	"k8s-pillar-ls/analysis/internal/display"
	"k8s-pillar-ls/analysis/internal/finding"
	"k8s-pillar-ls/analysis/internal/reclass"
)

var wrongInterface = &Rule{
	Name:     "wrong-interface",
	Severity: finding.Warning,
	Summary:  "a virtual address is put on an interface that cannot carry it",
	Kinds:    withClusters,
	Node:     checkVirtualInterfaces,
}

// A machine has the kernel's names for its network cards, or those that go by the slot, and not both.
var (
	kernelName = regexp.MustCompile(`^eth\d+$`)
	slotName   = regexp.MustCompile(`^en[ops]\d`)
)

func checkVirtualInterfaces(p *NodePass) {
	if !p.IsMachine() || p.IsPartial() {
		return
	}
	for _, virtual := range virtualAddressesOf(p) {
		if virtual.device.Kind() != reclass.String {
			continue
		}
		device := virtual.device.Text()
		if fault, meant := faultOfInterface(p, device); fault != "" {
			hide := display.Public(nil).Key
			message := fmt.Sprintf("keepalived puts the address of %s on %s, %s %s", hide(virtual.name), hide(device), fault, hide(meant))
			f := p.Report(virtual.device.Origin().Written().Span(), message, "set the interface that these nodes have the network on")
			f.Subject = virtual.name
		}
	}
}

// faultOfInterface says why an address is of no use on an interface, in words that end before the name of another.
func faultOfInterface(p *NodePass, chosen string) (fault, other string) {
	isConfigured := false
	for device := range p.Get("linux", "network", "interface").Items() {
		name := cmp.Or(device.Get("name").Text(), device.Name())
		if isTurnedOff(device) {
			continue
		}
		for used := range device.Get("use_interfaces").Items() {
			// A VLAN leaves its interface an address of its own.
			if used.Text() == chosen && name != chosen && device.Get("type").Text() != "vlan" {
				return "whose traffic goes to", name
			}
		}
		isConfigured = isConfigured || name == chosen
		if kernelName.MatchString(chosen) && slotName.MatchString(name) || slotName.MatchString(chosen) && kernelName.MatchString(name) {
			fault, other = "but the node's interfaces have names like", name
		}
	}
	if isConfigured {
		return "", ""
	}
	return fault, other
}
