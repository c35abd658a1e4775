package main

import (
	"reflect"
	"slices"
	"strings"
	"testing"
)

// TestSharedLabMoves makes one move after another, and asks reclass at the end.
func TestSharedLabMoves(t *testing.T) {
	t.Parallel()
	before, lab := labByReclass(t), copyOf(t, "models/lab")
	for _, names := range []string{
		"system.kubernetes.pool system.kubernetes.worker",
		"system.kubernetes.master.cluster system.k8s.ha",
		"system.linux.system.single system.base",
		"system.linux.system.repo.mcp.extra system.linux.system.repo.mcp.extra.init",
		"system.linux system.os",
		"system.nova system.openstack.nova",
		"system.openssh.server.team system.people",
		"system.haproxy.proxy.listen.kubernetes.apiserver system.apiserver",
		"system.reclass.storage.system system.reclass.nodes",
		"system.docker.swarm.master system.docker.swarm.leader",
		"system.salt.minion.cert system.pki",
		"service.ntp.client system.ntp.plain",
		"service.galera.master.cluster service.galera.primary.cluster",
		"classes/system/ntp classes/system/os",
		"cluster.*.kubernetes.control cluster.*.kubernetes.master",
		"cluster.*.openstack cluster.*.cloud",
		"cluster.k8s-ha-calico.kubernetes.compute cluster.k8s-ha-calico.kubernetes.worker",
		"cluster.k8s-ha-contrail.kubernetes.compute system.contrail_worker",
		"cluster.k8s-ha-calico.infra.config cluster.k8s-ha-calico.infra.salt",
		"cluster.os-ha-ovs.init cluster.os-ha-ovs.common",
		"system lib",
	} {
		if result := execute(t, lab, program, append([]string{"move", "--write"}, strings.Fields(names)...)...); !strings.HasPrefix(result.stdout, "Moved") {
			t.Fatalf("move %s: %+v", names, result)
		}
	}
	after := askOracle(t, lab)
	for name, old := range before {
		now := after[name]
		if now.Error != old.Error || !reflect.DeepEqual(withoutClassLists(now.Parameters), withoutClassLists(old.Parameters)) {
			t.Errorf("%s has changed", name)
		}
	}
}

// withoutClassLists leaves out the classes of reclass:storage, which are values and have the new names.
func withoutClassLists(value any, path ...string) any {
	mapping, isMapping := value.(map[string]any)
	if !isMapping || len(path) > 0 && path[0] != "reclass" {
		return value
	}
	rest := map[string]any{}
	for key, member := range mapping {
		if isInEntry := len(path) == 4 && path[1] == "storage"; !isInEntry || key != "classes" && key != "node_class" {
			rest[key] = withoutClassLists(member, append(slices.Clip(path), key)...)
		}
	}
	return rest
}
