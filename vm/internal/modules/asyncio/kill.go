package asyncio

import (
	"slices"

	"github.com/capy/capy/vm/internal/interp"
)

// kill drops the work of a loop whose step has ended at once, as at a denial or a limit. The tasks, what they await and
// what stands for them are left cancelled, so that later steps can look at them and save them. No script's code runs.
func (l *loop) kill(t *thread) {
	k := killing{lines: map[*waiters]bool{}}
	for _, task := range l.tasks.All() {
		k.add(asFuture(task))
	}
	for _, j := range l.ready {
		k.addOwner(j.callback)
	}
	for len(k.doomed) > 0 {
		k.cancel(k.doomed.pop())
	}
	for q := range k.lines {
		q.line = slices.DeleteFunc(q.line, func(f *future) bool { return f.line == nil })
	}
	l.tasks.Clear()
	l.dropJobs(t)
}

// killing has the futures that are yet to be cancelled, and the lines in which those that have been were waiting.
type killing struct {
	doomed fifo[*future]
	lines  map[*waiters]bool
}

func (k *killing) add(f *future) {
	if f != nil {
		k.doomed = append(k.doomed, f)
	}
}

func (k *killing) addOwner(c callback) {
	if c.run != nil {
		k.add(asFuture(c.owner))
	}
}

func (k *killing) cancel(f *future) {
	if f.line != nil { // even if it has been woken, since its task will never leave the line
		k.lines[f.line], f.line = true, nil
	}
	if f.done() {
		return
	}
	for _, c := range f.callbacks {
		k.addOwner(c)
	}
	if f.state, f.callbacks = cancelled, nil; f.task != nil {
		interp.Kill(f.task.coroutine)
		k.add(f.task.awaited)
		f.task.awaited = nil
	} else if f.gathering != nil {
		for _, child := range f.gathering.children.Items {
			k.add(asFuture(child))
		}
	}
}
