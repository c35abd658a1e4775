package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// This file judges migrations by its own reading of the formula, on what reclass or render makes of the files.

func at(value any, path ...string) any {
	for _, key := range path {
		mapping, _ := value.(map[string]any)
		value = mapping[key]
	}
	return value
}

// flatPaths says where each CNI's settings were in the flat layout, if not under their own name.
var (
	flatPaths = map[string][]string{
		"calico:calicoctl_image": {"calicoctl", "image"}, "calico:cni_image": {"cni", "image"}, "opencontrail:cni_image": {"contrail_cni", "image"},
	}
	settingNames = map[string][]string{
		"calico":       {"etcd", "prometheus", "mtu", "as", "image", "calicoctl_image", "cni_image"},
		"opencontrail": {"config", "private_ip_range", "public_ip_range", "public_network", "version", "image", "cni_image"},
		"flannel":      {"private_ip_range"},
	}
)

// deployed returns the CNIs that a network section runs, each with its settings. It reads the section as the formula
// of a layout would; for "", as the formula that it was written for.
func deployed(network any, layout string) map[string]map[string]any {
	result := map[string]map[string]any{}
	for _, cni := range []string{"calico", "opencontrail", "flannel", "genie"} {
		listed, _ := at(network, "cnis").([]any)
		runs := layout != "enabled" && slices.Contains(listed, any(cni)) || layout != "cnis" && at(network, cni, "enabled") == true || layout == "" && at(network, "engine") == cni
		if !runs {
			continue
		}
		result[cni] = map[string]any{}
		for _, name := range settingNames[cni] {
			places := [][]string{{cni, name}}
			if cni == "opencontrail" && layout == "cnis" {
				places = [][]string{{"contrail", name}}
			} else if layout == "" {
				places = append(places, []string{strings.TrimPrefix(cni, "open"), name}, []string{name}, flatPaths[cni+":"+name])
			}
			for _, place := range places {
				if value := at(network, place...); value != nil && place != nil {
					result[cni][name] = value
				}
			}
		}
	}
	return result
}

// brokenPromises compares a node before and after a migration.
func brokenPromises(before, after renderedNode, target string) (broken []string) {
	outside := func(node renderedNode) renderedNode {
		formula, _ := node.Parameters["kubernetes"].(map[string]any)
		if formula == nil {
			return node
		}
		node.Parameters, formula = maps.Clone(node.Parameters), maps.Clone(formula)
		for _, role := range []string{"common", "master", "pool"} {
			if section, exists := formula[role].(map[string]any); exists {
				section = maps.Clone(section)
				delete(section, "network")
				formula[role] = section
			}
		}
		node.Parameters["kubernetes"] = formula
		return node
	}
	for _, role := range []string{"master", "pool"} {
		was, is := deployed(at(before.Parameters, "kubernetes", role, "network"), ""), deployed(at(after.Parameters, "kubernetes", role, "network"), target)
		if !reflect.DeepEqual(was, is) {
			broken = append(broken, fmt.Sprintf("the %s ran %v and now runs %v", role, was, is))
		}
	}
	return append(broken, differences("", outside(after), outside(before))...)
}

type migrationOutput struct {
	Files     []struct{ File string }
	LeftAlone []struct{ Message string }
}

// requireSettled checks that nothing is left to migrate, or to complain of.
func requireSettled(t *testing.T, dir, target string, context any) {
	t.Helper()
	if again := runJSON[migrationOutput](t, dir, "migrate", "--to", target); len(again.Files)+len(again.LeftAlone) > 0 {
		t.Errorf("a second run has more to do: %+v\n%v", again, context)
	}
	for _, f := range runJSON[checkOutput](t, dir, "check").Findings {
		if f.Rule == "deprecated-engine" || f.Rule == "moved-key" {
			t.Errorf("left over: %+v\n%v", f, context)
		}
	}
}

func TestRandomChainsKeepTheirNodes(t *testing.T) {
	t.Parallel()
	refusals := map[string]int{}
	count, migrated := 120**rounds, 0
	for seed := 0; seed < count && !t.Failed(); seed++ {
		model, target := randomChain(seed)
		dir := model.write(t, filepath.Join(t.TempDir(), strconv.Itoa(seed)))
		files{".k8s-pillar-ls.yml": "layout: " + target + "\n"}.write(t, dir)
		before := runJSON[renderOutput](t, dir, "render").Nodes
		result := runJSON[migrationOutput](t, dir, "migrate", "--to", target, "--write")
		written := readFiles(t, dir)
		delete(written, ".k8s-pillar-ls.yml")
		context := fmt.Sprintf("seed %d to %s:\n%s\nbecame\n%s", seed, target, model, written)
		if len(result.Files) == 0 {
			for _, obstacle := range result.LeftAlone[:min(len(result.LeftAlone), 1)] {
				refusals[fmt.Sprintf("%.40s", obstacle.Message)]++
			}
			if !maps.Equal(model, written) {
				t.Errorf("files changed though none is reported: %s", context)
			}
			continue
		}

		migrated++
		for name, after := range runJSON[renderOutput](t, dir, "render").Nodes {
			if broken := brokenPromises(before[name], after, target); broken != nil || after.Error != "" {
				t.Errorf("node %s: %s %v: %s", name, after.Error, broken, context)
			}
		}
		for name, text := range model {
			if !slices.Equal(slices.Sorted(slices.Values(noteComment.FindAllString(text, -1))), slices.Compact(slices.Sorted(slices.Values(noteComment.FindAllString(written[name], -1))))) {
				t.Errorf("%s lost a comment: %s", name, context)
			}
			if lineEnds := strings.Count(written[name], "\r\n"); strings.Contains(text, "\r\n") && lineEnds != strings.Count(written[name], "\n") {
				t.Errorf("%s has mixed line ends: %s", name, context)
			}
		}
		if len(result.LeftAlone) == 0 {
			requireSettled(t, dir, target, context)
		}
		check(t, os.RemoveAll(dir))
	}
	t.Logf("%d of %d chains migrated; refused: %v", migrated, count, refusals)
	if !t.Failed() && migrated < count*3/4 {
		t.Error("too many chains were refused")
	}
}
