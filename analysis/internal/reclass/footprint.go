package reclass

// Memory is estimated from counts, so that a model is within its limit on every machine and run, or on none.

// MaxFootprint bounds the estimated bytes of a model's files and nodes together.
const MaxFootprint = 1536 << 20

// About how many bytes each of these takes.
const (
	pointerBytes   = 8
	termBytes      = 96
	includeBytes   = 56
	problemBytes   = 160
	referenceBytes = 320
)

// A node is held as a whole only while it is printed, but dozens are at once. So what it has beyond an ordinary size
// counts as if it were kept. The sizes are in the units of MaxExpansion.
const (
	ordinaryExpansion = 200_000
	ordinaryStatement = 2_000_000
	printedUnitBytes  = 64
)

// Footprint returns about how many bytes the pillar takes, less what it shares with other nodes.
func (p *Pillar) Footprint() int { return p.footprint }

// Bulk returns about how many bytes the value takes when it is printed.
func (v Value) Bulk() int { return v.frozen().bulk() }

// SharedFootprint returns about how many bytes the resolver keeps for all nodes: merged classes, exports and answers.
func (r *Resolver) SharedFootprint() int { return int(r.sharedFootprint.Load()) }

// Footprint returns about how many bytes the entity's references and problems take. Its values are counted by its file.
func (e *Entity) Footprint() int { return referenceBytes*len(e.References) + footprintOf(e.Problems) }

// GeneratedFootprint is Footprint for an entity that has no file, and so includes its values.
func (e *Entity) GeneratedFootprint() int { return e.Footprint() + termBytes*e.parameters.units() }

func footprintOf(problems []Problem) int {
	bytes := problemBytes * len(problems)
	for i := range problems {
		bytes += len(problems[i].Message)
		for _, name := range problems[i].Path {
			bytes += len(name)
		}
	}
	return bytes
}

// footprintAfter returns what evaluating a node adds to its footprint, given the results that it keeps.
func (e *evaluator) footprintAfter(kept resultTable) int {
	bytes := e.made + footprintOf(e.Problems) + pointerBytes*(len(e.Respellings)+4*len(kept))
	if len(kept) > len(e.revealed) {
		bytes += termBytes*len(kept) + e.interpolated
	}
	if !e.overLimit {
		// In print, new text takes no more room than copied text.
		expansion := e.spent - e.interpolated/bytesPerUnit + e.interpolated/valueBytes
		bytes += printedUnitBytes * (max(expansion-ordinaryExpansion, 0) + max(e.root.units()-ordinaryStatement, 0))
	}
	return bytes
}
