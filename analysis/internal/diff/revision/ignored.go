package revision

import "strings"

// Ignored returns those of some paths that git ignores. They need not exist. Outside a repository there are none.
func Ignored(dir string, paths []string) map[string]bool {
	command := (&repository{dir: dir}).command("check-ignore", "-z", "--stdin")
	command.Stdin = strings.NewReader(strings.Join(paths, "\x00"))
	output, _ := command.Output() // it also fails if it ignores none
	ignored := map[string]bool{}
	for path := range strings.SplitSeq(string(output), "\x00") {
		ignored[path] = true
	}
	return ignored
}
