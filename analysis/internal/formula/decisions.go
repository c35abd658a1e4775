package formula

import (
	"slices"
	"sync"
)

// decisions holds the outcomes of one task on many nodes. A render's next question follows from the answers so far, so
// they form a tree, and a node finds its outcome by answering each question once.
type decisions struct {
	mutex sync.RWMutex
	first *trail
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
// answerTo is also told how many questions came before.
func (d *decisions) follow(answerTo func(q question, asked int) answer) (last *trail, lacking *fork, asked int) {
	last = d.first
	for position := 0; position < len(last.reads); position++ {
		given := answerTo(last.reads[position].question, asked)
		asked++
		if given == last.reads[position].answer {
			continue
		}
		next := last.forks[fork{position, given}]
		if next == nil {
			return last, &fork{position, given}, asked
		}
		last, position = next, -1
	}
	return last, nil, asked
}

// find returns the outcome of a render that has read only what is the same on this node, or nil.
func (d *decisions) find(node *reader) *outcome {
	d.mutex.RLock()
	defer d.mutex.RUnlock()
	if d.first == nil {
		return nil
	}
	last, lacking, _ := d.follow(func(q question, _ int) answer { return node.ask(q) })
	if lacking != nil {
		return nil
	}
	return last.outcome
}

// add returns how many of the reads it keeps.
func (d *decisions) add(reads []read, result *outcome) (kept int) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.first == nil {
		d.first = &trail{reads: slices.Clone(reads), outcome: result}
		return len(reads)
	}
	last, lacking, asked := d.follow(func(_ question, asked int) answer { return reads[asked].answer })
	if lacking == nil {
		return 0
	}
	if last.forks == nil {
		last.forks = map[fork]*trail{}
	}
	last.forks[*lacking] = &trail{reads: slices.Clone(reads[asked:]), outcome: result}
	return len(reads) - asked
}
