package rules

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"k8s-pillar-ls/analysis/finding"
	"k8s-pillar-ls/analysis/model"
	"k8s-pillar-ls/analysis/reclass"
	"k8s-pillar-ls/analysis/suggest"
)

// searches remembers the look-ups that go through every file of a model. It is safe for concurrent use.
type searches struct {
	model *model.Model
	// nearestClasses maps a class name to a string, and setters a joined path to a setterSearch.
	nearestClasses, setters sync.Map
	// keysAt maps a joined path to a function that returns the first files to set each key there.
	keysAt sync.Map
	// failures counts the faults of each kind, each of which may want a search for a similar name.
	failures map[reclass.ProblemKind]int
}

// maxComparisons bounds the search for similar names, which compares each missing name with each that exists.
const maxComparisons = 5_000_000

// expect is told of all failures before the first search.
func (s *searches) expect(failures []*failure) {
	s.failures = map[reclass.ProblemKind]int{}
	for _, failure := range failures {
		s.failures[failure.Kind]++
	}
}

// mayCompare reports whether every failure of a kind could be compared with so many names.
func (s *searches) mayCompare(kind reclass.ProblemKind, names int) bool {
	return names <= maxComparisons/max(s.failures[kind], 1)
}

type setterSearch struct {
	path   []string
	places []finding.Related
}

// inherit takes over the results that the changes since an earlier version cannot have altered.
func (s *searches) inherit(earlier *searches, m *model.Model) {
	s.model = m
	if earlier.model == nil {
		return
	}
	changed, sameNames := m.ChangedSince(earlier.model)
	if !sameNames {
		return
	}
	earlier.nearestClasses.Range(func(class, nearest any) bool {
		s.nearestClasses.Store(class, nearest)
		return true
	})
	earlier.setters.Range(func(key, value any) bool {
		search := value.(setterSearch)
		if !slices.ContainsFunc(changed, func(file *model.File) bool {
			return setterIn(file, search.path) != nil || setterIn(earlier.model.File(file.Path), search.path) != nil
		}) {
			s.setters.Store(key, search)
		}
		return true
	})
}

func (s *searches) nearestClass(class string) string {
	if !s.mayCompare(reclass.ClassNotFound, len(s.model.Files())) {
		return ""
	}
	nearest, known := s.nearestClasses.Load(class)
	if !known {
		nearest = suggest.Nearest(class, s.model.ClassNames())
		s.nearestClasses.Store(class, nearest)
	}
	return nearest.(string)
}

// settersOf returns a few places in the model that set a path. They show that its name is no slip.
func (s *searches) settersOf(path []string) (places []finding.Related) {
	key := strings.Join(path, "\x00")
	if search, known := s.setters.Load(key); known {
		return search.(setterSearch).places
	}
	for _, file := range s.firstSetters(path[:len(path)-1])[path[len(path)-1]] {
		if file != nil {
			places = append(places, setterIn(file, path)...)
		}
	}
	s.setters.Store(key, setterSearch{path, places})
	return places
}

type filesByKey map[string][2]*model.File

// firstSetters goes through the files once for all keys of a mapping, since most that are missing are parameters.
func (s *searches) firstSetters(mapping []string) filesByKey {
	search, _ := s.keysAt.LoadOrStore(fmt.Sprintf("%q", mapping), sync.OnceValue(func() filesByKey {
		found := filesByKey{}
		for _, file := range s.model.Files() {
			if file.Content().Entity == nil {
				continue
			}
			for name := range file.Content().Entity.KeysAt(mapping...) {
				if files := found[name]; files[0] == nil {
					found[name] = [2]*model.File{file}
				} else if files[1] == nil {
					found[name] = [2]*model.File{files[0], file}
				}
			}
		}
		return found
	}))
	return search.(func() filesByKey)()
}

func setterIn(file *model.File, path []string) []finding.Related {
	entity := file.Content().Entity
	if entity == nil || entity.Sets(path...).Key == nil {
		return nil
	}
	what := "class"
	if file.Role == model.NodeFile {
		what = "node"
	}
	return []finding.Related{{Span: entity.Sets(path...).KeySpan(), Message: fmt.Sprintf("%s %s sets it for others", what, file.Name)}}
}
