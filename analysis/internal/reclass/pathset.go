package reclass

// A PathSet holds key paths, each with all that lies below it. The zero set is empty.
type PathSet struct {
	name    string
	hash    nameHash
	isWhole bool
	members []*PathSet
	byName  map[string]*PathSet
}

// Add reports whether the set has grown.
func (s *PathSet) Add(path []string) bool {
	for _, name := range path {
		if s.isWhole {
			return false
		}
		if s.byName == nil {
			s.byName = map[string]*PathSet{}
		}
		if s.byName[name] == nil {
			s.byName[name] = &PathSet{name: name, hash: hashName(name)}
			s.members = append(s.members, s.byName[name])
		}
		s = s.byName[name]
	}
	isNew := !s.isWhole
	s.isWhole, s.members, s.byName = true, nil, nil
	return isNew
}

// Overlaps reports whether the set has anything at, above or below a path.
func (s *PathSet) Overlaps(path []string) bool {
	for _, name := range path {
		if s.isWhole {
			return true
		}
		s = s.byName[name]
		if s == nil {
			return false
		}
	}
	return s.isWhole || s.members != nil
}
