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
		const mostShown = 2
		ids := filesThatSet(p, path)
		for _, id := range ids[:min(len(ids), mostShown)] {
			file := p.FileWithID(id)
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

// filesThatSet outlasts the edits of those files, so that typing in one does not search all of them again.
func filesThatSet(p *ModelPass, path []string) []model.FileID {
	type key string
	return remember(p, key(strings.Join(path, "\x00")), func(p *ModelPass) []model.FileID {
		p.readPath(path)
		return p.run.allSetters(path[:len(path)-1])[path[len(path)-1]]
	})
}

type filesByKey map[string][]model.FileID

// allSetters goes through the files once for all keys of a mapping, since most that are missing are parameters.
func (r *run) allSetters(mapping []string) filesByKey {
	search, _ := r.keySetters.LoadOrStore(fmt.Sprintf("%q", mapping), sync.OnceValue(func() filesByKey {
		found := filesByKey{}
		for _, file := range r.Files() {
			if file.Content().Entity == nil {
				continue
			}
			for name := range file.Content().Entity.KeysAt(mapping...) {
				found[name] = append(found[name], file.ID)
			}
		}
		return found
	}))
	return search.(func() filesByKey)()
}
