package config

import "k8s-pillar-ls/analysis/internal/yamldoc"

func (c *Config) setSchemas(schemas *yamldoc.Element) error {
	c.Schemas = map[string]string{}
	for path, file := range schemas.Pairs() {
		if file.Kind != yamldoc.String {
			return errorAt(path, "a key path under schemas must lead to the path of a file")
		}
		c.Schemas[path.Text] = c.absolute(file.Text)
	}
	return nil
}
