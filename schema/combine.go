package schema

import (
	"cmp"
	"slices"
	"strings"
	"sync"
)

// With returns the set for a model with formulas. read describes the top keys whose templates are at hand.
// Those decide which keys there are, and the other schemas describe them.
func (s *Set) With(read []*Key, roles []*Role, unusable []*UnusableError) *Set {
	return &Set{Roles: roles, Unusable: unusable, network: s.network, root: sync.OnceValue(func() *Key {
		root := &Key{Members: slices.Clone(s.Root().Members)}
		for _, top := range read {
			root.set(describedBy(top, s.At(top.Name), false))
		}
		for _, role := range roles {
			top := role.key
			for _, name := range slices.Backward(role.Path[:len(role.Path)-1]) {
				// The schema of one role says nothing of the others.
				top = &Key{Name: name, Members: []*Key{top}, IsOpen: root.Member(role.Path[0]) == nil}
			}
			root.set(describedBy(cmp.Or(root.Member(top.Name), top), top, true))
		}
		return root
	})}
}

func (k *Key) set(member *Key) {
	at, found := slices.BinarySearchFunc(k.Members, member.Name, func(key *Key, name string) int { return strings.Compare(key.Name, name) })
	if found {
		k.Members[at] = member
	} else {
		k.Members = slices.Insert(k.Members, at, member)
	}
}

// describedBy returns a copy of a key, with what another schema says of it. other may be nil.
// With addsKeys, the members that only the other has are added.
func describedBy(key, other *Key, addsKeys bool) *Key {
	if other == nil {
		return key
	}
	// The network section has rules of its own, which know each of its layouts.
	if other.Member("cnis") != nil {
		return withUses(other, key)
	}
	joined := *key
	joined.Description = cmp.Or(other.Description, key.Description)
	joined.Expects = cmp.Or(other.Expects, key.Expects)
	joined.Default = cmp.Or(key.Default, other.Default)
	joined.Format = cmp.Or(other.Format, key.Format)
	if other.Values != nil {
		joined.Values = other.Values
	}
	if key.Any != nil {
		joined.Any = describedBy(key.Any, cmp.Or(other.Any, other.Item), addsKeys)
	} else if addsKeys {
		joined.Any, joined.Item = other.Any, cmp.Or(key.Item, other.Item)
	}
	joined.Members = slices.Clone(key.Members)
	for _, member := range other.Members {
		if own := key.Member(member.Name); own != nil {
			joined.set(describedBy(own, member, addsKeys))
		} else if addsKeys || key.IsOpen {
			joined.set(member)
		}
	}
	return &joined
}

// withUses returns a copy of a key, with the places at which another is read. read may be nil.
func withUses(key, read *Key) *Key {
	if key == nil || read == nil {
		return key
	}
	joined := *key
	joined.Uses, joined.Item, joined.Members = read.Uses, withUses(key.Item, read.Any), slices.Clone(key.Members)
	for i, member := range key.Members {
		joined.Members[i] = withUses(member, read.Member(member.Name))
	}
	return &joined
}
