package compare

import "k8s-pillar-ls/analysis/reclass"

// hideSourcesOfSecrets masks a parameter with a harmless name that changes just as a secret made from it does.
func (r *Result) hideSourcesOfSecrets() {
	secrets := map[string]reclass.Value{}
	visit := func(see func(value *reclass.Value)) {
		for _, node := range r.Nodes {
			for i := range node.Changes {
				see(&node.Changes[i].Before)
				see(&node.Changes[i].After)
			}
		}
	}
	var collect func(value reclass.Value)
	collect = func(value reclass.Value) {
		for _, reference := range value.References() {
			_, target := value.Pillar().Follow(reference)
			if _, known := secrets[target.Text()]; !known && target.Kind().IsScalar() {
				secrets[target.Text()] = target.Feeding(value)
				collect(target.Feeding(value))
			}
		}
	}
	visit(func(value *reclass.Value) {
		if value.IsSecretByKey() {
			collect(*value)
		}
	})
	visit(func(value *reclass.Value) {
		if secret, found := secrets[value.Text()]; found && value.Kind() == secret.Kind() {
			*value = value.Feeding(secret)
		}
	})
}
