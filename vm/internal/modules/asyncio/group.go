package asyncio

import (
	"fmt"

	"github.com/capy/capy/vm/internal/modules/internal/coro"
	"github.com/capy/capy/vm/internal/object"
)

var groupType = object.NewType("asyncio.taskgroups.TaskGroup", groupClass{})

// group is a TaskGroup.
type group struct {
	object.Header
	object.Attrs
	// parent is the task that entered the group, and tasks has its unfinished children as keys.
	parent *future
	tasks  *object.Dict
	errors *object.List
	// emptied is what the parent awaits on its way out.
	emptied *future
	// fatal is the first exception that goes out alone, and not in a group.
	fatal                              *object.Exception
	exiting, aborting, cancelledParent bool
}

func (*group) Type() *object.Type { return groupType }

func (g *group) String() string {
	text := "<TaskGroup"
	if g.tasks.Len() > 0 {
		text += fmt.Sprintf(" tasks=%d", g.tasks.Len())
	}
	if len(g.errors.Items) > 0 {
		text += fmt.Sprintf(" errors=%d", len(g.errors.Items))
	}
	if g.aborting {
		text += " cancelling"
	} else if g.parent != nil {
		text += " entered"
	}
	return text + ">"
}

func (g *group) refuse(t *thread, why string) error {
	return runtimeError(t, "TaskGroup "+g.String()+" "+why)
}

func groupCreateTask(t *thread, g *group, a []value) (value, error) {
	why := ""
	switch {
	case g.parent == nil:
		why = "has not been entered"
	case g.exiting && g.tasks.Len() == 0:
		why = "is finished"
	case g.aborting:
		why = "is shutting down"
	}
	if why != "" {
		if err := t.Close(a[0]); err != nil {
			return object.Nil, err
		}
		return object.Nil, g.refuse(t, why)
	}
	child, err := g.parent.loop.createTask(t, a)
	if err != nil {
		return object.Nil, err
	}
	child.onDone(t, object.Ref(g), g.childDone)
	return child.self, g.tasks.Set(t, object.Ref(child), object.None)
}

func (g *group) childDone(t *thread, child *future) error {
	if _, err := g.tasks.Delete(t, object.Ref(child)); err != nil {
		return err
	}
	if g.emptied != nil && g.tasks.Len() == 0 {
		g.emptied.resolve(t, object.None)
	}
	if child.state == cancelled || child.exception == nil {
		return nil
	}
	g.noteIfFatal(child.exception)
	if err := g.errors.Append(t, child.exception.Value()); err != nil || g.aborting {
		return err
	}
	if err := g.abort(t); err != nil {
		return err
	}
	g.cancelledParent = true
	_, err := g.parent.cancel(t, object.None)
	return err
}

func (g *group) noteIfFatal(e *object.Exception) {
	if g.fatal == nil && stopsLoop(e) {
		g.fatal = e
	}
}

// abort cancels the children, once.
func (g *group) abort(t *thread) error {
	if g.aborting {
		return nil
	}
	g.aborting = true
	children, err := t.Collect(g.tasks.Value())
	if err == nil {
		_, err = cancelEach(t, children.Items, object.None)
	}
	return err
}

func exitGroup(t *thread, frame *coro.Frame) coro.Step {
	g, raised := object.Self[*group](frame.Self), frame.Args[1].AsException()
	if g.parent == nil {
		return coro.Fail(g.refuse(t, "has not been entered"))
	}
	g.exiting = true
	var interruption *object.Exception
	if raised != nil {
		if g.noteIfFatal(raised); isCancellation(raised) {
			interruption, raised = raised, nil
		}
		if err := g.abort(t); err != nil {
			return coro.Fail(err)
		}
	}
	var drain coro.Then
	drain = func(_ value, err error) coro.Step {
		if e := object.Catch(err, cancelledError); e != nil {
			if !g.aborting {
				interruption, frame.Locals[0] = e, e.Value()
			}
			err = g.abort(t)
		}
		switch {
		case err != nil:
			return coro.Fail(err)
		case g.tasks.Len() == 0:
			return coro.Return(object.None, g.verdict(t, raised, interruption))
		}
		g.emptied = g.parent.loop.newFuture(t)
		return coro.Await(g.emptied.self, drain)
	}
	return drain(object.Nil, nil)
}

// verdict returns what the block raises once every child has finished. raised
// came from its body, and interruption is a cancellation of the parent.
func (g *group) verdict(t *thread, raised, interruption *object.Exception) error {
	parent, errors := g.parent.task, g.errors
	g.errors = t.NewList()
	if t.Hold(errors.Value()); g.fatal != nil {
		return g.fatal
	}
	if g.cancelledParent && parent.uncancel() == 0 {
		interruption = nil
	}
	if raised != nil {
		errors.Items = append(errors.Items, raised.Value())
	}
	switch {
	case len(errors.Items) == 0 && interruption != nil:
		return interruption
	case len(errors.Items) == 0:
		return nil
	case parent.cancelRequests > 0:
		// The errors take the place of a cancellation from outside, which must not be lost.
		if err := parent.deliver(t, object.None); err != nil {
			return err
		}
	}
	all, err := t.NewExceptionGroup("unhandled errors in a TaskGroup", errors.Items)
	if err != nil {
		return err
	}
	return all.From(nil)
}

type groupClass struct{}

func (groupClass) Define(b *object.TypeBuilder) {
	b.WrittenInPython()
	b.New(object.AnyArguments, func(t *thread, _ value, _ []value) (value, error) {
		return t.New(&group{tasks: t.AllocDict(0), errors: t.NewList()}), nil
	})
	b.Init("def ", func(*thread, value, []value) error { return nil })
	b.Repr = func(t *thread, self value) (value, error) { return t.NewStr(object.Self[*group](self).String()), nil }
	method(b, "create_task", taskSignature, groupCreateTask)
	coro.Method(b, "__aenter__", "", func(t *thread, frame *coro.Frame) coro.Step {
		g := object.Self[*group](frame.Self)
		if g.parent != nil {
			return coro.Fail(g.refuse(t, "has already been entered"))
		}
		parent, err := currentTask(t, "TaskGroup <TaskGroup> cannot determine the parent task")
		g.parent = parent
		return coro.Return(frame.Self, err)
	})
	coro.Method(b, "__aexit__", "et, exc, tb", exitGroup)
}
