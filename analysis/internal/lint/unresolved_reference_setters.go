package lint

import (
	"fmt"
	"strings"
	"sync"

	"k8s-pillar-ls/analysis/internal/finding"
	"k8s-pillar-ls/analysis/internal/model"
)

// settersOf returns a few places in the model that set a path. They show that its name is no slip.
func settersOf(p *ModelPass, path []string) []finding.Related {
	type key string
	return remember(p, key(strings.Join(path, "\x00")), func(p *ModelPass) (places []finding.Related) {
		p.readPath(path)
		const mostShown = 2
		files := p.run.allSetters(path[:len(path)-1])[path[len(path)-1]]
		for _, file := range files[:min(len(files), mostShown)] {
			what := "class"
			if file.Role == model.NodeFile {
				what = "node"
			}
			p.pointInto(file.Source())
			if place := file.Content().Entity.Sets(path...); place.Key != nil {
				places = append(places, finding.Related{Span: place.KeySpan(), Message: fmt.Sprintf("%s %s sets it for others", what, file.Name)})
			}
		}
		return places
	})
}

type filesByKey map[string][]*model.File

// allSetters goes through the files once for all keys of a mapping, since most that are missing are parameters.
func (r *run) allSetters(mapping []string) filesByKey {
	search, _ := r.keySetters.LoadOrStore(fmt.Sprintf("%q", mapping), sync.OnceValue(func() filesByKey {
		found := filesByKey{}
		for _, file := range r.Files() {
			if file.Content().Entity == nil {
				continue
			}
			for name := range file.Content().Entity.KeysAt(mapping...) {
				found[name] = append(found[name], file)
			}
		}
		return found
	}))
	return search.(func() filesByKey)()
}
