package schema_test

import (
	"encoding/json"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"k8s-pillar-ls/schema"
)

// TestStandalone loads the schema as another tool would.
func TestStandalone(t *testing.T) {
	loaded := jsonschema.MustCompileString("network.json", schema.NetworkJSON)
	for text, isValid := range map[string]bool{
		`{"cnis": ["calico"], "calico": {"mtu": 1500}}`:    true,
		`{"cnis": ["weave"]}`:                              false,
		`{"flannel": {"private_ip_range": "10.0.0.0/33"}}`: false,
		`{"kubernetes": {"master": {"network": {"flannel": {"enabled": true, "private_ip_range": "fd00::/48"}}}}}`: true,
		`{"kubernetes": {"master": {"network": {"flannel": {"enabled": true}}}}}`:                                  false,
		`{"kubernetes": {"pool": {"network": {"flannel": {"enabled": true}}}}}`:                                    true,
	} {
		var instance any
		if err := json.Unmarshal([]byte(text), &instance); err != nil {
			t.Fatal(err)
		}
		if err := loaded.Validate(instance); (err == nil) != isValid {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func TestEveryKeyIsDescribed(t *testing.T) {
	var visit func(key *schema.Key)
	visit = func(key *schema.Key) {
		if key.Description == "" || key.Expects == "" || key.Expects == "one of " {
			t.Errorf("%s has description %q and type %q", key.Name, key.Description, key.Expects)
		}
		for _, member := range key.Members {
			visit(member)
		}
	}
	visit(schema.Builtin().At("kubernetes", "pool", "network"))
}
