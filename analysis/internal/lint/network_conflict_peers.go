package lint

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/finding"
	"k8s-pillar-ls/analysis/internal/kubernetes"
	"k8s-pillar-ls/analysis/internal/reclass"
)

// This file compares what a pool expects of the API server and of etcd with what its masters have.

func checkPeersAgree(site []*NodePass) {
	var masters, pools []*NodePass
	var calicoEtcds []*kubernetes.Setting
	for _, node := range site {
		checkMembersDiffer(node, node.Get("etcd", "server", "members"))
		if hasRole(node, kubernetes.Master) {
			masters = append(masters, node)
			calicoEtcds = append(calicoEtcds, calicoEtcdOf(node, kubernetes.Master))
		}
		if hasRole(node, kubernetes.Pool) {
			pools = append(pools, node)
		}
	}
	if masters == nil {
		return
	}
	for _, node := range site {
		checkCalicoPools(node, masters[max(slices.Index(masters, node), 0)])
	}
	proxies := &proxies{site: site, verdicts: map[[2]string]bool{}}
	for _, pool := range pools {
		checkAPIPort(pool, masters, proxies)
		checkEtcdAgrees(pool, masters, calicoEtcds)
	}
}

func hasRole(node *NodePass, role string) bool {
	section := node.Get(kubernetes.Formula, role)
	return section.Kind() == reclass.Map && !isTurnedOff(section) && !node.IsPartial()
}

func reportMismatch(pool *NodePass, own, other reclass.Value, subject, message, remedy string) {
	f := pool.Report(own.Origin().Written().Span(), message, remedy)
	f.Subject = subject
	f.Affects(finding.NodeIDs{pool.ID()})
	if span := other.Origin().Written().Span(); span.File != nil {
		f.Related = []finding.Related{{Span: span, Message: "the masters have this"}}
	}
}

func checkAPIPort(pool *NodePass, masters []*NodePass, proxies *proxies) {
	wanted := pool.Get(kubernetes.Formula, kubernetes.Pool, "apiserver")
	port := wanted.Get("secure_port")
	if !port.Kind().IsScalar() {
		return
	}
	var served reclass.Value
	for _, master := range masters {
		served = master.Get(kubernetes.Formula, kubernetes.Master, "apiserver", "secure_port")
		if !served.Kind().IsScalar() || served.Text() == port.Text() {
			return
		}
	}
	if proxies.mayForward(port.Text(), served.Text()) || isBehindOutsideProxy(wanted.Get("host"), masters) {
		return
	}
	message := fmt.Sprintf("the pool calls the API server on port %s, but its masters listen on %s and no proxy leads there", show(port), show(served))
	reportMismatch(pool, port, served, "apiserver port", message, "use one port")
}

// proxies searches a site once for each pair of ports, since all its pools ask the same.
type proxies struct {
	site     []*NodePass
	verdicts map[[2]string]bool
}

func (p *proxies) mayForward(from, to string) bool {
	ports := [2]string{from, to}
	if _, isKnown := p.verdicts[ports]; !isKnown {
		p.verdicts[ports] = slices.ContainsFunc(p.site, func(node *NodePass) bool { return mayForward(node, from, to) })
	}
	return p.verdicts[ports]
}

// mayForward reports whether a node's haproxy may lead from one port to another.
func mayForward(node *NodePass, from, to string) bool {
	mayHavePort := func(list reclass.Value, wanted string) bool {
		return list.Len() == 0 || slices.ContainsFunc(slices.Collect(list.Items()), func(item reclass.Value) bool {
			return !item.Get("port").Kind().IsScalar() || item.Get("port").Text() == wanted
		})
	}
	for listen := range node.Get("haproxy", "proxy", "listen").Items() {
		if listen.Get("binds").Exists() && mayHavePort(listen.Get("binds"), from) && mayHavePort(listen.Get("servers"), to) {
			return true
		}
	}
	return false
}

// isBehindOutsideProxy reports whether a pool's API server may be a load balancer that the model does not describe.
func isBehindOutsideProxy(host reclass.Value, masters []*NodePass) bool {
	if !host.Exists() {
		return false
	}
	address, err := netip.ParseAddr(host.Text())
	if err != nil || address.IsLoopback() {
		return true
	}
	var known []string
	for _, master := range masters {
		server := master.Get(kubernetes.Formula, kubernetes.Master, "apiserver")
		known = append(known, server.Get("address").Text(), server.Get("vip_address").Text())
		for _, virtual := range virtualAddressesOf(master) {
			known = append(known, virtual.address.String())
		}
	}
	return strings.Join(known, "") != "" && !slices.Contains(known, host.Text())
}

// calicoEtcdOf returns where a role's calico finds etcd, in whichever layout. It is nil if calico does not run.
func calicoEtcdOf(node *NodePass, role string) *kubernetes.Setting {
	for _, c := range rolesOf(node) {
		if c.role == role && c.chosen && slices.Contains(c.active, kubernetes.Calico) {
			return c.settings(kubernetes.Calico).Member("etcd")
		}
	}
	return nil
}

// serverEtcdOf returns the API server's etcd if that has a member in common with the pool's, and else nil.
func serverEtcdOf(master *NodePass, poolHosts []string) *kubernetes.Setting {
	etcd := master.Get(kubernetes.Formula, kubernetes.Master, "etcd")
	if !slices.ContainsFunc(hostsOf(etcd.Get("members")), func(host string) bool { return slices.Contains(poolHosts, host) }) {
		return nil
	}
	return kubernetes.SettingOf(etcd)
}

// checkEtcdAgrees takes the etcd of each master's calico, which may be nil.
func checkEtcdAgrees(pool *NodePass, masters []*NodePass, calicoEtcds []*kubernetes.Setting) {
	own := calicoEtcdOf(pool, kubernetes.Pool)
	ownHosts := hostsOf(own.Get("members"))
	if ownHosts == nil {
		return
	}
	// A site may have several Kubernetes clusters, so any master that agrees will do.
	var theirs *kubernetes.Setting
	var theirHosts []string
	for i, master := range masters {
		theirs = calicoEtcds[i]
		if theirs == nil {
			theirs = serverEtcdOf(master, ownHosts)
		}
		theirHosts = hostsOf(theirs.Get("members"))
		if theirHosts == nil {
			return
		}
		if slices.Equal(ownHosts, theirHosts) {
			break
		}
	}
	if !slices.Equal(ownHosts, theirHosts) {
		at := own.Get("members")
		for member := range at.Items() {
			if !slices.Contains(theirHosts, member.Get("host").Text()) {
				at = member.Get("host")
			}
		}
		reportMismatch(pool, at, theirs.Get("members"), "etcd members", "the pool's calico has other etcd members than its masters'", "list the same members on both")
		return
	}
	ownTLS, theirTLS := own.Get("ssl", "enabled"), theirs.Get("ssl", "enabled")
	if ownTLS.Kind().IsUnsure() || theirTLS.Kind().IsUnsure() || ownTLS.IsTrue() == theirTLS.IsTrue() {
		return
	}
	message := "the pool's calico calls etcd without TLS, and its masters with it"
	if ownTLS.IsTrue() {
		message = "the pool's calico calls etcd with TLS, and its masters without"
	}
	at := ownTLS
	if !at.Exists() {
		at = own.Get("members")
	}
	reportMismatch(pool, at, theirTLS, "etcd tls", message, "set ssl:enabled alike on both")
}

// hostsOf returns the distinct hosts of etcd's members, sorted. It is nil if one is not known, or is a local proxy.
func hostsOf(members reclass.Value) (hosts []string) {
	for member := range members.Items() {
		host := member.Get("host")
		if host.Kind() != reclass.String || host.Text() == "localhost" || strings.HasPrefix(host.Text(), "127.") {
			return nil
		}
		hosts = append(hosts, host.Text())
	}
	slices.Sort(hosts)
	return slices.Compact(hosts)
}

func (c *section) checkMemberLists() {
	for _, below := range [][]string{{"etcd"}, {kubernetes.Key, "etcd"}, {kubernetes.Key, kubernetes.Calico, "etcd"}} {
		path := slices.Concat([]string{kubernetes.Formula, c.role}, below, []string{"members"})
		checkMembersDiffer(c.NodePass, c.Get(path...))
	}
}

// checkMembersDiffer reports a member of etcd that is listed twice, most often because reclass joins the lists of two classes.
func checkMembersDiffer(node *NodePass, members reclass.Value) {
	if members.Kind() != reclass.List || members.Len() < 2 {
		return
	}
	seen := map[[2]string]reclass.Value{}
	for member := range members.Items() {
		host := member.Get("host")
		if host.Kind() != reclass.String {
			continue
		}
		key := [2]string{host.Text(), member.Get("port").Text()}
		first, isListed := seen[key]
		if !isListed {
			seen[key] = host
			continue
		}
		at, earlier := host.Written().Span(), first.Written().Span()
		if at.File == nil || earlier.File == nil {
			continue
		}
		message := "this list is appended to an inherited one, so the node has a member of etcd twice"
		remedy := fmt.Sprintf("write %smembers to replace the inherited list", node.Options().OverridePrefix)
		if at.File == earlier.File {
			// On a single machine, the parameters of three members may all come to its address.
			if at.Text() != earlier.Text() {
				continue
			}
			message, remedy = "this list has a member of etcd twice", "give each member its own host"
		}
		f := node.Report(at, message, remedy)
		f.Subject = "member twice"
		f.Related = []finding.Related{{Span: earlier, Message: "it is first listed here"}}
		if node.IsMachine() {
			f.Affects(finding.NodeIDs{node.ID()})
		}
		return
	}
}
