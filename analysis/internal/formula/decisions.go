package formula

import (
	"slices"
	"sync"
)

// decisions holds the outcomes of one task on many nodes. A render's next question follows from the answers so far, so
// they form a tree, and a node finds its outcome by answering each question once.
type decisions struct {
	mutex sync.RWMutex
	// start has no reads and no outcome. Its one fork is the first render's trail.
	start trail
}

// A trail is what one render has read since it parted from the earlier ones.
type trail struct {
	reads   []read
	outcome *outcome
	forks   map[fork]*trail
}

// A fork is another answer to one of a trail's questions.
type fork struct {
	position int
	answer   answer
}

// follow returns the trail where a node's way ends and, if that is short of an outcome, the fork that it lacks.
// answerTo is also told how many questions came before. No lock is held while it runs, since it may render.
func (d *decisions) follow(answerTo func(q question, asked int) answer) (last *trail, lacking fork, asked int) {
	last = &d.start
	for position := 0; position < len(last.reads) || last.outcome == nil; position++ {
		var given answer
		if last.outcome != nil {
			given = answerTo(last.reads[position].question, asked)
			asked++
			if given == last.reads[position].answer {
				continue
			}
		}
		d.mutex.RLock()
		next := last.forks[fork{position, given}]
		d.mutex.RUnlock()
		if next == nil {
			return last, fork{position, given}, asked
		}
		last, position = next, -1
	}
	return last, noFork, asked
}

var noFork = fork{position: -1}

// find returns the outcome of a render that has read only what is the same on this node, or nil.
func (d *decisions) find(ask func(question) answer) *outcome {
	last, lacking, _ := d.follow(func(q question, _ int) answer { return ask(q) })
	if lacking != noFork {
		return nil
	}
	return last.outcome
}

// add returns how many of the reads it keeps. It keeps none if another node has been quicker.
func (d *decisions) add(reads []read, result *outcome) (kept int) {
	isAlike := true
	last, lacking, asked := d.follow(func(q question, asked int) answer {
		isAlike = isAlike && asked < len(reads) && reads[asked].isSame(q)
		if !isAlike {
			return answer{}
		}
		return reads[asked].answer
	})
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if !isAlike || lacking == noFork || last.forks[lacking] != nil {
		return 0
	}
	if last.forks == nil {
		last.forks = map[fork]*trail{}
	}
	last.forks[lacking] = &trail{reads: slices.Clone(reads[asked:]), outcome: result}
	return len(reads) - asked
}

func (q question) isSame(other question) bool {
	return q.included == other.included && q.isListing == other.isListing && q.path.Equal(other.path)
}
