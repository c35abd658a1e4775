package model

import (
	"strings"

	"k8s-pillar-ls/analysis/internal/secret"
)

// HarmlessLookingSources returns the paths from which a file makes a secret, and whose own names do not say so.
func (m *Model) HarmlessLookingSources() (paths [][]string) {
	for joined := range m.secretSources() {
		if path := strings.Split(joined, "\x00"); joined != "" && !secret.IsPath(path) {
			paths = append(paths, path)
		}
	}
	return paths
}
