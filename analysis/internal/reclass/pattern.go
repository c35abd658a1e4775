package reclass

import (
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"github.com/dlclark/regexp2/v2"
)

// MaxMatchTime bounds one match of a pattern from the options, which may backtrack for ever.
const MaxMatchTime = time.Second

// A pattern is a regular expression of Python's re, which unlike Go's has lookaround.
type pattern struct {
	compiled *regexp2.Regexp
	// isTooSlow spares the other names the wait, once one has run out of time.
	isTooSlow atomic.Bool
}

var pythonGroups = strings.NewReplacer("(?P<", "(?<", `\Z`, `\z`)

func compilePython(text string) (*pattern, error) {
	compiled, err := regexp2.Compile(pythonGroups.Replace(text), regexp2.OptionMaintainCaptureOrder())
	if err != nil {
		return nil, err
	}
	compiled.MatchTimeout = MaxMatchTime
	return &pattern{compiled: compiled}, nil
}

// compileClassPattern anchors the pattern at the start of a name, as all but reclass-rs do.
func (o *Options) compileClassPattern(text string) (*pattern, error) {
	if o.Engine == Rust {
		return compilePython(text)
	}
	return compilePython("^(?:" + text + ")")
}

// find returns nil where there is no match. The error is for a match that could not be decided.
func (p *pattern) find(subject string) (*regexp2.Match, error) {
	if !p.isTooSlow.Load() {
		match, err := p.compiled.FindStringMatch(subject)
		if err == nil {
			return match, nil
		}
		p.isTooSlow.Store(true)
	}
	return nil, fmt.Errorf("takes longer than the limit of %v to match; write it without nested repeats", MaxMatchTime)
}
