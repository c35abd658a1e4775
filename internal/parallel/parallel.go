// Package parallel spreads independent work over the processors.
package parallel

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// For calls work for each number below count, and stops early when ctx ends.
// A panic in work is raised again in the caller, where it can be recovered.
func For(ctx context.Context, count int, work func(i int)) {
	var next atomic.Int64
	var crash atomic.Value
	processors := runtime.GOMAXPROCS(0)
	worker := func() {
		defer func() {
			if cause := recover(); cause != nil {
				crash.Store(fmt.Sprintf("%v\n%s", cause, debug.Stack()))
			}
		}()
		for {
			// Neighbours are alike, so they go to one processor, in ever smaller shares.
			share := min(max((count-int(next.Load()))/(8*processors), 1), 8)
			end := int(next.Add(int64(share)))
			for i := end - share; i < min(end, count) && ctx.Err() == nil; i++ {
				work(i)
			}
			if end >= count || ctx.Err() != nil {
				return
			}
			// Otherwise an editor's request would wait up to 10 ms for a processor.
			runtime.Gosched()
		}
	}
	var others sync.WaitGroup
	for range min(processors, count) - 1 {
		others.Go(worker)
	}
	worker()
	others.Wait()
	if cause := crash.Load(); cause != nil {
		panic(cause)
	}
}

// Map returns what work makes of each item. Where ctx has ended, some results are missing.
func Map[T, R any](ctx context.Context, items []T, work func(T) R) []R {
	results := make([]R, len(items))
	For(ctx, len(items), func(i int) { results[i] = work(items[i]) })
	return results
}

// Do runs the tasks side by side.
func Do(ctx context.Context, tasks ...func()) {
	For(ctx, len(tasks), func(i int) { tasks[i]() })
}
