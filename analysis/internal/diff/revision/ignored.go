package revision

import (
	"path/filepath"
	"strings"

	"k8s-pillar-ls/analysis/internal/source"
)

// Ignored returns those of some paths that git ignores. They need not exist. Outside a repository there are none.
func Ignored(paths []string) map[string]bool {
	// Git answers for no path in a submodule, so each repository is asked about its own.
	byRepository := map[string][]string{}
	for _, path := range paths {
		if top := source.RepositoryOf(source.Disk{}, filepath.Dir(path)); top != "" {
			byRepository[top] = append(byRepository[top], path)
		}
	}
	ignored := map[string]bool{}
	for top, own := range byRepository {
		command := (&repository{dir: top}).command("check-ignore", "-z", "--stdin")
		command.Stdin = strings.NewReader(strings.Join(own, "\x00"))
		output, _ := command.Output() // it also fails if it ignores none
		for path := range strings.SplitSeq(string(output), "\x00") {
			ignored[path] = true
		}
	}
	return ignored
}
