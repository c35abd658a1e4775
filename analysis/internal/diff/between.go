package diff

import (
	"cmp"
	"context"
	"slices"

	"k8s-pillar-ls/analysis/internal/display"
	"k8s-pillar-ls/analysis/internal/kubernetes"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/secret"
	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/analysis/internal/yamldoc"
)

// A Comparison says what differs between two nodes of one version. Each pair holds the first node's and the second's.
type Comparison struct {
	// Classes and Applications hold those that only the one node has.
	Classes, Applications [2][]string
	// Differences are in order of path.
	Differences []Difference
	// Unknown holds the paths at which both have a value that is not known, and so may differ too.
	Unknown []string
}

// A Difference is a path at which two nodes differ.
type Difference struct {
	Path  string
	Sides [2]Side
}

// A Side is what one node has at such a path.
type Side struct {
	IsSet bool
	// Text is the value on one line, without what it shares with the other. Data is all of it, and encodes as JSON.
	Text string
	Data any
	// Cause is the line at which the two part. It is zero for what reclass or Salt sets by itself.
	Cause source.Span
}

// Between compares two nodes of a model, for the user's screen.
func Between(ctx context.Context, m *model.Model, first, second *model.Node) *Comparison {
	c := &Comparison{
		Classes:      apart(mergedNames(first), mergedNames(second)),
		Applications: apart(first.Pillar.Applications(), second.Pillar.Applications()),
	}
	secrecy := display.ForListing(ctx, m, []*model.Node{first, second})
	var changes []reclass.Change
	for change := range (model.NodePair{Before: first, After: second}).Changes() {
		change.Path = slices.Clone(change.Path)
		changes = append(changes, change)
	}
	slices.SortFunc(changes, func(a, b reclass.Change) int { return slices.Compare(a.Path, b.Path) })
	for _, change := range changes {
		difference := Difference{Path: display.Path(m, change.Path)}
		causes, wording := causesOf(change), Result{Secrecy: secrecy.For(change.Before, change.After)}
		for i, value := range []reclass.Value{change.Before, change.After} {
			difference.Sides[i] = Side{IsSet: value.Exists(), Data: display.Masked{Value: value, Secrecy: wording.Secrecy}, Cause: causes[i]}
			if wording.isSecretChange(change.Before, change.After) {
				difference.Sides[i].Data = secret.Mask
			}
		}
		difference.Sides[0].Text, difference.Sides[1].Text = wording.describeValues(change.Before, change.After, " (another)")
		c.Differences = append(c.Differences, difference)
	}
	for _, path := range unknownInBoth(nil, first.Pillar.Parameters(), second.Pillar.Parameters()) {
		c.Unknown = append(c.Unknown, display.Path(m, path))
	}
	return c
}

// unknownInBoth returns the paths of the values that only look the same. A list counts as one value.
func unknownInBoth(path []string, first, second reclass.Value) (paths [][]string) {
	if first.Kind() != reclass.Map || second.Kind() != reclass.Map {
		if holdsUnknown(first) && reclass.Equal(first, second) {
			return [][]string{slices.Clone(path)}
		}
		return nil
	}
	for member := range first.Items() {
		paths = append(paths, unknownInBoth(append(path, member.Name()), member, second.Get(member.Name()))...)
	}
	return paths
}

func holdsUnknown(value reclass.Value) bool {
	return value.Kind() == reclass.Unknown || slices.ContainsFunc(slices.Collect(value.Items()), holdsUnknown)
}

func mergedNames(node *model.Node) (names []string) {
	for _, include := range node.Pillar.Merged() {
		names = append(names, include.Name)
	}
	return names
}

func apart(first, second []string) [2][]string {
	return [2][]string{kubernetes.Without(first, second), kubernetes.Without(second, first)}
}

// causesOf follows two values back for as long as they are written alike, in whatever files.
func causesOf(change reclass.Change) (causes [2]source.Span) {
	first, second := change.Before, change.After
	for i, value := range []reclass.Value{first, second} {
		if value.Exists() {
			causes[i] = value.Pillar().Winner(value, change.Path).KeySpan()
		}
	}
	for range reclass.MaxReferenceDepth {
		var found bool
		if first, second, found = differingSource(first, second, yamldoc.Equal); !found {
			break
		}
		// The shorter of two lists has no item to blame, and keeps its own line.
		for i, value := range []reclass.Value{first, second} {
			causes[i] = cmp.Or(value.Written().KeySpan(), causes[i])
		}
	}
	return causes
}
