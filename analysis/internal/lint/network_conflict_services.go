package lint

import (
	"fmt"
	"net/netip"
	"regexp"
	"strings"

	"k8s-pillar-ls/analysis/internal/finding"
	"k8s-pillar-ls/analysis/internal/kubernetes"
	"k8s-pillar-ls/analysis/internal/reclass"
)

// This file compares the range of the services with what must lie inside it, and outside it.

var (
	servicesPath = []string{kubernetes.Formula, kubernetes.Master, "service_addresses"}
	// servicePaths lead to the addresses of services that the formula makes.
	servicePaths = [][]string{
		{kubernetes.Formula, kubernetes.Common, "addons", "dns", "server"},
		{kubernetes.Formula, kubernetes.Common, "addons", "coredns", "server"},
		{kubernetes.Formula, kubernetes.Master, "apiserver", "internal_address"},
	}
	calicoPool = regexp.MustCompile(`"cidr"\s*:\s*"([^"]+)"`)
)

// serviceRangeOf is false for a node that is no master, or whose range is not known or must not be shown.
func serviceRangeOf(p *NodePass) (reclass.Value, netip.Prefix, bool) {
	services := p.Get(servicesPath...)
	serviceRange, err := netip.ParsePrefix(services.Text())
	return services, serviceRange, err == nil && !services.IsSecret()
}

func relateServices(f *finding.Finding, services reclass.Value) {
	f.Related = append(f.Related, finding.Related{Span: services.Origin().Written().Span(), Message: "service_addresses is set here"})
}

func (c *section) checkServiceAddresses() {
	services, serviceRange, isKnown := serviceRangeOf(c.NodePass)
	if !isKnown || c.role != kubernetes.Master || !c.isDeployed() {
		return
	}
	for _, path := range servicePaths {
		value := c.Get(path...)
		address, err := netip.ParseAddr(value.Text())
		if err != nil || serviceRange.Contains(address) || isTurnedOff(c.Get(path[:len(path)-1]...)) {
			continue
		}
		name := strings.Join(path[len(path)-2:], ":")
		f := c.Report(value.Origin().Written().Span(),
			fmt.Sprintf("%s is outside service_addresses, %s, so no service can have it", name, serviceRange), "choose an address inside the range")
		f.Subject = name
		relateServices(f, services)
	}
}

// checkCalicoPools looks at the pod ranges that a node gives its etcd at the set-up.
func checkCalicoPools(node, master *NodePass) {
	for entry := range node.Get("etcd", "server", "setup").Items() {
		value := entry.Get("value")
		match := calicoPool.FindStringSubmatch(value.Text())
		if match == nil || !strings.HasPrefix(entry.Get("key").Text(), "/calico/") {
			continue
		}
		services, serviceRange, isKnown := serviceRangeOf(master)
		podRange, err := netip.ParsePrefix(match[1])
		if !isKnown || err != nil || !podRange.Overlaps(serviceRange) {
			continue
		}
		f := node.Report(firstPartOf(node, value).Origin().Written().Span(),
			fmt.Sprintf("the pod range that etcd gives calico overlaps service_addresses, %s, so a pod may get a service's address", serviceRange),
			"give each a range of its own")
		f.Subject = "etcd pool"
		f.Affects(finding.NodeIDs{node.ID()})
		relateServices(f, services)
	}
}

// firstPartOf returns the first value that a text refers to, or else the text. That is the line which a cluster edits.
func firstPartOf(node *NodePass, text reclass.Value) reclass.Value {
	if references := text.References(); len(references) > 0 {
		return node.Follow(references[0])
	}
	return text
}
