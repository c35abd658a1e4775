package rules

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/finding"
	"k8s-pillar-ls/analysis/model"
	"k8s-pillar-ls/analysis/network"
	"k8s-pillar-ls/analysis/reclass"
	"k8s-pillar-ls/schema"
)

const defaultPlugin = "default_plugin"

// A choice is the CNIs that one role of a node runs.
type choice struct {
	cnis []string
	// by is the switch that makes the choice.
	by reclass.Value
}

func checkConflicts(checks []*roleCheck) {
	var choices []choice
	for _, c := range checks {
		if !c.chosen {
			continue
		}
		c.checkContrailVersion()
		c.checkPodRanges()
		if disagreement := c.switches.Disagreement(); disagreement != "" {
			c.conflict(c.switches.Place(c.layout, ""), "switches", disagreement+", so the CNI depends on the formula's version", "remove the one that is not meant")
			continue
		}
		if !c.checkGenie() || c.node.Pillar.IsPartial() {
			continue
		}
		own := choice{podNetworks(c.active), c.switches.Place(c.layout, "")}
		if len(choices) > 0 && !slices.Equal(choices[0].cnis, own.cnis) {
			c.reportRoleConflict(choices[0], own)
			return
		}
		choices = append(choices, own)
	}
	if len(choices) > 0 && checks[0].node.IsMachine() {
		checks[0].choices = choices
	}
}

// podNetworks leaves out the CNIs that only some nodes of a cluster may run.
func podNetworks(cnis []string) []string { return network.Without(cnis, []string{"sriov"}) }

func (c *roleCheck) conflict(at reclass.Value, subject, message, remedy string) *finding.Finding {
	f := c.reportValue(finding.NetworkConflict, at, message, remedy)
	f.Subject = subject
	return f
}

func (c *roleCheck) reportRoleConflict(master, pool choice) {
	if c.node.Origin == model.Alone {
		return
	}
	// The class that spoke last is the one that departed from the other.
	at, other, otherRole := pool.by, master.by, network.Master
	if c.positionOf(master.by) > c.positionOf(pool.by) {
		at, other, otherRole = master.by, pool.by, network.Pool
	}
	f := c.report(finding.NetworkConflict, at.Written().Span(),
		fmt.Sprintf("the node's master runs %s but its pool runs %s, so its pods cannot reach each other", network.Spell(master.cnis), network.Spell(pool.cnis)),
		"choose the same CNIs for both roles")
	f.Subject, f.Related = "roles", []finding.Related{{Span: other.Written().Span(), Message: "the " + otherRole + "'s choice"}}
}

func (c *roleCheck) positionOf(value reclass.Value) int {
	return slices.IndexFunc(slices.Collect(c.node.Pillar.Entities()), func(e *reclass.Entity) bool { return e.File == value.Written().Span().File })
}

// checkGenie reports whether the role's CNIs can run together.
func (c *roleCheck) checkGenie() bool {
	others := network.Without(c.active, []string{schema.Genie})
	if len(others) < len(c.active) {
		plugin := c.settings(schema.Genie).Get(defaultPlugin)
		if known := schema.Network().At(schema.Genie, defaultPlugin).Values; slices.Contains(known, plugin.Text()) && !slices.Contains(others, plugin.Text()) && c.isComplete() {
			c.conflict(plugin, defaultPlugin, fmt.Sprintf("default_plugin is %s, which the %s does not run, so pods that ask for no CNI get no network", plugin.Text(), c.role),
				"choose one that it runs, or turn this one on")
		}
		return true
	}
	if len(others) < 2 || c.node.Pillar.IsPartial() {
		return true
	}
	message := fmt.Sprintf("the %s runs %s without genie, so only one of them gets its pods", c.role, network.Spell(others))
	lists := slices.DeleteFunc(c.node.Pillar.Definitions(network.Path(c.role, schema.CNIsKey)...), func(d reclass.Definition) bool {
		return d.Status == reclass.Overridden || d.Value.Len() == 0
	})
	if len(lists) < 2 || c.layout != schema.CNIs {
		at := slices.MaxFunc(others, func(a, b string) int {
			return c.positionOf(c.switches.Place(c.layout, a)) - c.positionOf(c.switches.Place(c.layout, b))
		})
		c.report(finding.NetworkConflict, c.switches.Place(c.layout, at).Written().Span(), message, "keep one, or add genie").Subject = schema.Genie
		return false
	}

	last, replacing := lists[len(lists)-1], c.node.Pillar.Options.OverridePrefix+schema.CNIsKey
	f := c.report(finding.NetworkConflict, last.KeySpan(), "this list is appended to an inherited one, so "+strings.Replace(message, ", so only", ", and only", 1),
		fmt.Sprintf("write %s to replace the inherited list, or add genie", replacing))
	f.Subject, f.Related = schema.Genie, []finding.Related{{Span: lists[len(lists)-2].KeySpan(), Message: "the inherited list"}}
	f.Fixes = finding.Replace("Replace the inherited list: "+replacing, f.Span, strings.Replace(f.Span.Text(), schema.CNIsKey, replacing, 1), finding.ChangesNetwork)
	return false
}

// checkContrailVersion knows that the pool compares the version with the text '3.0', and the master with the number.
func (c *roleCheck) checkContrailVersion() {
	if !slices.Contains(c.active, schema.OpenContrail) {
		return
	}
	version := c.settings(schema.OpenContrail).Get("version")
	if c.role == network.Master && version.Kind() == reclass.Int && version.Text() == "4" {
		c.reportValue(finding.NetworkSchema, version, "a master's version names a folder of the formula, and there is none for 4, so its state fails", "write 4.0")
	}
	wanted, isRight := "3.0", version.Kind() != reclass.String
	if c.role == network.Pool {
		wanted, isRight = "'3.0'", version.Kind() == reclass.String && version.Text() == "3.0"
	}
	if isRight || version.Text() != "3.0" && version.Text() != "3" || version.Kind().IsUnsure() {
		return
	}
	f := c.report(finding.NetworkConflict, version.Written().Span(),
		fmt.Sprintf("a %s takes only %s for version 3, so with this spelling it deploys version 4", c.role, wanted), "write "+wanted)
	// Both roles may share a parameter, which no one spelling suits.
	f.Subject = "version"
	if version.References() == nil {
		f.Fixes = finding.Replace("Change to "+wanted, f.Span, wanted, finding.ChangesNetwork)
	}
}

func (c *roleCheck) checkPodRanges() {
	services := c.node.Pillar.Get(network.Formula, network.Master, "service_addresses")
	serviceRange, err := netip.ParsePrefix(services.Text())
	if err != nil || services.IsSecret() {
		return
	}
	for _, cni := range c.active {
		for _, key := range []string{"private_ip_range", "pod_subnets", "subnet"} {
			if schema.Section(cni, schema.Enabled).Member(key) == nil {
				continue
			}
			pods := c.settings(cni).Get(key)
			if slices.ContainsFunc(strings.Fields(pods.Text()), func(text string) bool {
				podRange, err := netip.ParsePrefix(text)
				return err == nil && podRange.Overlaps(serviceRange)
			}) {
				f := c.conflict(pods, key, fmt.Sprintf("the pod range %s overlaps service_addresses, %s, so a pod may get a service's address", show(pods), serviceRange),
					"give each a range of its own")
				f.Related = append(f.Related, finding.Related{Span: services.Origin().Written().Span(), Message: "service_addresses is set here"})
			}
		}
	}
}

// reportClusterConflicts reports the nodes that run other CNIs than most of their cluster.
func (r *Result) reportClusterConflicts(found *collector, reports []*nodeReport) {
	type camp struct {
		cluster, cnis string
	}
	sizes, largest := map[camp]int{}, map[string]int{}
	campOf := func(i int) camp { return camp{r.Machines[i].Cluster, network.Spell(reports[i].choices[0].cnis)} }
	var members []int
	for i, node := range r.Machines {
		if node.Cluster != "" && reports[i].choices != nil {
			members = append(members, i)
			sizes[campOf(i)]++
		}
	}
	for _, i := range members {
		// In a tie, the nodes without any CNI are the odd ones.
		if leader, exists := largest[campOf(i).cluster]; !exists || sizes[campOf(i)] > sizes[campOf(leader)] ||
			sizes[campOf(i)] == sizes[campOf(leader)] && len(reports[leader].choices[0].cnis) == 0 {
			largest[campOf(i).cluster] = i
		}
	}
	for _, i := range members {
		own := campOf(i)
		if leader := largest[own.cluster]; campOf(leader) != own {
			f := finding.New(finding.NetworkConflict, reports[i].choices[0].by.Origin().Written().Span(),
				fmt.Sprintf("this chooses %s, but %s of cluster %s runs %s, so their pods cannot reach each other", own.cnis, r.Machines[leader].ID, own.cluster, campOf(leader).cnis),
				"choose the same CNIs on every node")
			f.Subject = "cluster " + own.cluster
			f.Related = []finding.Related{{Span: reports[leader].choices[0].by.Origin().Written().Span(), Message: "the other choice"}}
			found.add(f, r.Machines[i])
		}
	}
}
