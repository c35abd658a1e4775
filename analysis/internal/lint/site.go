package lint

import (
	"cmp"
	"strings"
)

// Sites returns the machines that share a network: those of the cluster or, where there is none, of each domain.
func (p *ClusterPass) Sites() (sites [][]*NodePass) {
	positions := map[string]int{}
	for node := range p.Machines() {
		_, domain, _ := strings.Cut(node.ID(), ".")
		name := cmp.Or(p.Name, domain)
		if _, isKnown := positions[name]; !isKnown {
			positions[name] = len(sites)
			sites = append(sites, nil)
		}
		sites[positions[name]] = append(sites[positions[name]], node)
	}
	return sites
}
