package main

import (
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"time"
)

// A progress shows at a terminal how far a long run has come. A short run shows nothing.
type progress struct {
	done, total atomic.Int64
	finished    chan struct{}
	drawing     sync.WaitGroup
}

func startProgress() *progress {
	p := &progress{finished: make(chan struct{})}
	if isTerminal(os.Stderr) && os.Getenv("TERM") != "dumb" {
		p.drawing.Go(p.draw)
	}
	return p
}

func (p *progress) update(done, total int) {
	p.done.Store(int64(done))
	p.total.Store(int64(total))
}

func (p *progress) draw() {
	const clearLine = "\r\x1b[K"
	for wait := 500 * time.Millisecond; ; wait = 100 * time.Millisecond {
		select {
		case <-p.finished:
			fmt.Fprint(os.Stderr, clearLine)
			return
		case <-time.After(wait):
		}
		if p.total.Load() == 0 {
			fmt.Fprint(os.Stderr, clearLine+"Reading classes…")
		} else {
			fmt.Fprintf(os.Stderr, clearLine+"Resolving nodes: %d of %d", p.done.Load(), p.total.Load())
		}
	}
}

func (p *progress) stop() {
	close(p.finished)
	p.drawing.Wait()
}
