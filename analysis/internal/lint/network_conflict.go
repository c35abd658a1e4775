package lint

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/finding"
	"k8s-pillar-ls/analysis/internal/kubernetes"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
)

var networkConflict = &Rule{
	Name:     "network-conflict",
	Severity: finding.Warning,
	Summary:  "network settings contradict each other",
	Kinds:    withSalt,
	Node:     checkConflicts,
	Cluster: func(p *ClusterPass) {
		for _, site := range p.Sites() {
			checkClusterAgrees(p, site)
			checkPeersAgree(site)
		}
	},
}

const defaultPlugin = "default_plugin"

// A choice is the CNIs that one role of a node runs.
type choice struct {
	cnis []string
	// by is the switch that makes the choice.
	by reclass.Value
}

func checkConflicts(p *NodePass) {
	sections := rolesOf(p)
	for _, c := range sections {
		c.checkServiceAddresses()
		c.checkMemberLists()
		if !c.chosen {
			continue
		}
		c.checkContrailVersion()
		c.checkPodRanges()
		if disagreement := c.switches.Disagreement(); disagreement != "" {
			c.conflict(c.switches.Place(c.layout, ""), "switches", disagreement+", so the CNI depends on the formula's version", "remove the one that is not meant")
		} else {
			c.checkGenie()
		}
	}
	if choices := choicesOf(sections); rolesDiffer(choices) {
		sections[0].reportRoleConflict(choices[0], choices[1])
	}
}

// choicesOf returns the choice of each role for which that is sure and can run.
func choicesOf(sections []*section) (choices []choice) {
	for _, c := range sections {
		canRunTogether := len(c.active) < 2 || slices.Contains(c.active, kubernetes.Genie)
		if c.chosen && c.switches.Disagreement() == "" && canRunTogether && !c.IsPartial() {
			choices = append(choices, choice{podNetworks(c.active), c.switches.Place(c.layout, "")})
		}
	}
	return choices
}

func rolesDiffer(choices []choice) bool {
	return len(choices) > 1 && !slices.Equal(choices[0].cnis, choices[1].cnis)
}

// podNetworks leaves out the CNIs that only some nodes of a cluster may run.
func podNetworks(cnis []string) []string { return kubernetes.Without(cnis, []string{"sriov"}) }

func (c *section) conflict(at reclass.Value, subject, message, remedy string) *finding.Finding {
	f := c.reportValue(at, message, remedy)
	f.Subject = subject
	return f
}

func (c *section) reportRoleConflict(master, pool choice) {
	if c.Origin() == model.Alone {
		return
	}
	// The class that spoke last is the one that departed from the other.
	at, other, otherRole := pool.by, master.by, kubernetes.Master
	if c.positionOf(master.by) > c.positionOf(pool.by) {
		at, other, otherRole = master.by, pool.by, kubernetes.Pool
	}
	f := c.Report(at.Written().Span(),
		fmt.Sprintf("the node's master runs %s but its pool runs %s, so its pods cannot reach each other", kubernetes.Spell(master.cnis), kubernetes.Spell(pool.cnis)),
		"choose the same CNIs for both roles")
	f.Subject, f.Related = "roles", []finding.Related{{Span: other.Written().Span(), Message: "the " + otherRole + "'s choice"}}
}

func (c *section) positionOf(value reclass.Value) int {
	return slices.IndexFunc(slices.Collect(c.node.Pillar.Entities()), func(e *reclass.Entity) bool { return e.File == value.Written().Span().File })
}

// checkGenie reports CNIs that cannot run together.
func (c *section) checkGenie() {
	others := kubernetes.Without(c.active, []string{kubernetes.Genie})
	if len(others) < len(c.active) {
		plugin := c.settings(kubernetes.Genie).Get(defaultPlugin)
		if known := c.keys().At(kubernetes.Genie, defaultPlugin).Values; slices.Contains(known, plugin.Text()) && !slices.Contains(others, plugin.Text()) && c.isComplete() {
			c.conflict(plugin, defaultPlugin, fmt.Sprintf("default_plugin is %s, which the %s does not run, so pods that ask for no CNI get no network", plugin.Text(), c.role),
				"choose one that it runs, or turn this one on")
		}
		return
	}
	if len(others) < 2 || c.IsPartial() {
		return
	}
	message := fmt.Sprintf("the %s runs %s without genie, so only one of them gets its pods", c.role, kubernetes.Spell(others))
	lists := slices.DeleteFunc(c.Definitions(kubernetes.Path(c.role, kubernetes.CNIsKey)...), func(d reclass.Definition) bool {
		return d.Status == reclass.Overridden || d.Value.Len() == 0
	})
	if len(lists) < 2 || c.layout != kubernetes.CNIs {
		at := slices.MaxFunc(others, func(a, b string) int {
			return c.positionOf(c.switches.Place(c.layout, a)) - c.positionOf(c.switches.Place(c.layout, b))
		})
		c.Report(c.switches.Place(c.layout, at).Written().Span(), message, "keep one, or add genie").Subject = kubernetes.Genie
		return
	}

	last, replacing := lists[len(lists)-1], c.Options().OverridePrefix+kubernetes.CNIsKey
	f := c.Report(last.KeySpan(), "this list is appended to an inherited one, so "+strings.Replace(message, ", so only", ", and only", 1),
		fmt.Sprintf("write %s to replace the inherited list, or add genie", replacing))
	f.Subject, f.Related = kubernetes.Genie, []finding.Related{{Span: lists[len(lists)-2].KeySpan(), Message: "the inherited list"}}
	f.Fixes = finding.Replace("Replace the inherited list: "+replacing, f.Span, strings.Replace(f.Span.Text(), kubernetes.CNIsKey, replacing, 1), finding.ChangesNetwork)
}

// checkContrailVersion knows that the pool compares the version with the text '3.0', and the master with the number.
func (c *section) checkContrailVersion() {
	if !slices.Contains(c.active, kubernetes.OpenContrail) {
		return
	}
	version := c.settings(kubernetes.OpenContrail).Get("version")
	wanted, isRight := "3.0", version.Kind() != reclass.String
	if c.role == kubernetes.Pool {
		wanted, isRight = "'3.0'", version.Kind() == reclass.String && version.Text() == "3.0"
	}
	if isRight || version.Text() != "3.0" && version.Text() != "3" || version.Kind().IsUnsure() {
		return
	}
	f := c.Report(version.Written().Span(),
		fmt.Sprintf("a %s takes only %s for version 3, so with this spelling it deploys version 4", c.role, wanted), "write "+wanted)
	// Both roles may share a parameter, which no one spelling suits.
	f.Subject = "version"
	if version.References() == nil {
		f.Fixes = finding.Replace("Change to "+wanted, f.Span, wanted, finding.ChangesNetwork)
	}
}

func (c *section) checkPodRanges() {
	services, serviceRange, isKnown := serviceRangeOf(c.NodePass)
	if !isKnown {
		return
	}
	for _, cni := range c.active {
		for _, key := range []string{"private_ip_range", "pod_subnets", "subnet"} {
			if kubernetes.Section(cni, kubernetes.Enabled).Member(key) == nil {
				continue
			}
			pods := c.settings(cni).Get(key)
			if slices.ContainsFunc(strings.Fields(pods.Text()), func(text string) bool {
				podRange, err := netip.ParsePrefix(text)
				return err == nil && podRange.Overlaps(serviceRange)
			}) {
				f := c.conflict(pods, key, fmt.Sprintf("the pod range %s overlaps service_addresses, %s, so a pod may get a service's address", show(pods), serviceRange),
					"give each a range of its own")
				relateServices(f, services)
			}
		}
	}
}

// checkClusterAgrees reports the nodes that run other CNIs than most of their cluster.
func checkClusterAgrees(p *ClusterPass, machines []*NodePass) {
	if p.Name == "" {
		return
	}
	type member struct {
		id, cnis string
		choice
	}
	var members []member
	sizes := map[string]int{}
	p.readPath([]string{kubernetes.Formula})
	for _, node := range machines {
		if choices := choicesOf(rolesOf(node)); choices != nil && !rolesDiffer(choices) {
			members = append(members, member{node.ID(), kubernetes.Spell(choices[0].cnis), choices[0]})
			sizes[members[len(members)-1].cnis]++
		}
	}
	if len(sizes) < 2 {
		return
	}
	leader := members[0]
	for _, m := range members {
		// In a tie, the nodes without any CNI are the odd ones.
		if sizes[m.cnis] > sizes[leader.cnis] || sizes[m.cnis] == sizes[leader.cnis] && len(leader.choice.cnis) == 0 {
			leader = m
		}
	}
	for _, m := range members {
		if m.cnis == leader.cnis {
			continue
		}
		f := p.Report(m.by.Origin().Written().Span(),
			fmt.Sprintf("this chooses %s, but %s of cluster %s runs %s, so their pods cannot reach each other", m.cnis, leader.id, p.Name, leader.cnis),
			"choose the same CNIs on every node")
		f.Subject = "cluster " + p.Name
		f.Related = []finding.Related{{Span: leader.by.Origin().Written().Span(), Message: "the other choice"}}
		f.Affects(finding.NodeIDs{m.id})
	}
}
