package capy_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/capy/capy"
	"github.com/capy/capy/vm/live"
)

// tills is a codec for objects that all print alike. It never gives the same bytes twice if it has a counter.
type tills struct{ encoded *int }

func newTill(name string) *capy.Object {
	return must(capy.NewObject(capy.ObjectConfig{Value: name, Methods: []capy.Tool{{Name: "pay", Func: func() string { return name }}}}))
}

func (c tills) Encode(_ context.Context, o *capy.Object) ([]byte, error) {
	if c.encoded == nil {
		return []byte(o.Value().(string)), nil
	}
	*c.encoded++
	return fmt.Append(nil, o.Value(), *c.encoded), nil
}

func (tills) Decode(_ context.Context, data []byte) (*capy.Object, error) {
	return newTill(strings.TrimRight(string(data), "0123456789")), nil
}

func TestACallsIDDependsOnItsObjects(t *testing.T) {
	ctx := t.Context()
	for source, wantsReceiver := range map[string]bool{"(a if ask(1) else b).pay()": true, "pay([a if ask(1) else b])": false} {
		executor := openRuntime(t, new(desk).config()).NewExecutor()
		if err := executor.AllowPauses(tills{new(0)}); err != nil {
			t.Fatal(err)
		}
		_, err := executor.RunSource(ctx, source, capy.Options{Inputs: map[string]any{"a": newTill("a"), "b": newTill("b")}})
		first := pauseOf(t, err).Calls[0].ID
		next := func(isA bool, name string) string {
			fork := must(executor.Fork(ctx))
			_, err := fork.Resume(ctx, map[string]capy.Answer{first: capy.Returned(isA, nil)}, capy.Options{})
			fork = must(fork.Fork(ctx))
			call := must(fork.Pending())[0]
			if on := call.Object; call.ID != pauseOf(t, err).Calls[0].ID || wantsReceiver != (on != nil) || on != nil && on.Value() != name {
				t.Errorf("%s: %v", source, call)
			}
			if _, err := fork.Resume(ctx, map[string]capy.Answer{call.ID: capy.Approved()}, capy.Options{}); err != nil {
				t.Error(err)
			}
			return call.ID
		}
		if a, again, b := next(true, "a"), next(true, "a"), next(false, "b"); a != again || a == b {
			t.Errorf("%s: %s and %s for one object, and %s for the other", source, a, again, b)
		}
	}
}

func TestTheAuditHearsHowAPendingCallEnds(t *testing.T) {
	ctx := t.Context()
	answer := func(a capy.Answer) func(*capy.Executor, string) {
		return func(e *capy.Executor, id string) { _, _ = e.Resume(ctx, map[string]capy.Answer{id: a}, capy.Options{}) }
	}
	for _, test := range []struct {
		end  func(e *capy.Executor, id string)
		want string
	}{
		{answer(capy.Refused(errors.New("too much"))), "too much"},
		{answer(capy.Returned(1, nil)), "<nil>"},
		{func(e *capy.Executor, _ string) { _ = e.Abandon(ctx) }, "context canceled"},
		{func(e *capy.Executor, _ string) { _ = e.Reset() }, "context canceled"},
	} {
		d := &desk{}
		executor := pausable(t, openRuntime(t, d.config()))
		_, err := executor.RunSource(ctx, "ask(1)", capy.Options{})
		test.end(executor, pauseOf(t, err).Calls[0].ID)
		ends := slices.DeleteFunc(d.audited, func(event string) bool { return !strings.HasPrefix(event, "outcome") })
		if len(ends) != 1 || !strings.HasSuffix(ends[0], test.want) {
			t.Errorf("got %q, want %s", ends, test.want)
		}
	}
}

func TestResumingNamesAMissingTool(t *testing.T) {
	runtime := openRuntime(t, new(desk).config())
	_, err := pausable(t, runtime).RunSource(t.Context(), "look(1)\nawait aask(1)", capy.Options{})
	paused := pauseOf(t, err)
	for _, name := range []string{"look", "aask"} {
		config := new(desk).config()
		config.Tools = slices.DeleteFunc(config.Tools, func(tool capy.Tool) bool { return tool.Name == name })
		executor := restoredFrom(t, openRuntime(t, config), paused.State)
		_, err := executor.Resume(t.Context(), approveAll(paused.Calls), capy.Options{})
		if _, ok := err.(*capy.StateError); !ok || !strings.Contains(err.Error(), "needs the tool "+name) || executor.Abandon(t.Context()) != nil {
			t.Errorf("without %s: %v", name, err)
		}
	}
}

func TestResumeTakesNoInputs(t *testing.T) {
	executor := pausable(t, openRuntime(t, new(desk).config()))
	_, err := executor.RunSource(t.Context(), "pay(1)", capy.Options{})
	answers := approveAll(pauseOf(t, err).Calls)
	for _, options := range []capy.Options{{Inputs: map[string]any{"x": 1}}, {InputsJSON: []byte(`{"x": 1}`)}, {Files: map[string][]byte{"f": nil}}} {
		_, err := executor.Resume(t.Context(), answers, options)
		if _, ok := err.(*capy.InputError); !ok || len(must(executor.Pending())) != 1 {
			t.Fatal(err)
		}
	}
}

func TestAnApprovalCoversTheDefaults(t *testing.T) {
	ctx := t.Context()
	with := func(amount string) *capy.Runtime {
		config := new(desk).config()
		config.Tools = []capy.Tool{{Name: "pay", Params: []string{"order", "amount=" + amount}, Func: func(_, amount int) int { return amount }}}
		return openRuntime(t, config)
	}
	for before, want := range map[string]string{"10": "[{order 1} {amount 10}]", "": "[{order 1}]"} {
		_, err := pausable(t, with(before)).RunSource(ctx, "pay(1)", capy.Options{})
		paused := pauseOf(t, err)
		executor := restoredFrom(t, with("9999"), paused.State)
		if got := fmt.Sprint(must(executor.Pending())[0].Arguments.Keywords); got != want {
			t.Errorf("the call shows %s", got)
		}
		if got := shown(executor.Resume(ctx, approveAll(paused.Calls), capy.Options{Repr: true})); !strings.Contains(got, "defaults of pay have changed") {
			t.Fatal(got)
		}
		_, err = executor.Resume(ctx, nil, capy.Options{})
		calls := pauseOf(t, err).Calls
		if got := fmt.Sprint(calls[0].Arguments.Keywords, shown(executor.Resume(ctx, approveAll(calls), capy.Options{Repr: true}))); got != "[{order 1} {amount 9999}]9999" {
			t.Error(got)
		}
	}
}

func TestOpenFilesOfAMountCrossAPause(t *testing.T) {
	const start = "import os, tempfile\nos.chdir('/data')\nos.mkdir('d')\nf = open('d/a', 'w+')\nf.write('1')\n"
	const end = "\nf.write('2'); f.seek(0)\nf.read()"
	for source, want := range map[string]string{
		"os.rename('d/a', 'd/b'); pay(1); os.rename('d', 'e'); pay(2)":    "'12'",
		"pay(1); os.remove('d/a')":                                        "'12'",
		"open('b', 'w').write('x'); os.remove('b'); pay(1)":               "'12'",
		"os.remove('d/a'); pay(1)":                                        "cannot pause the step: it has /data/d/a open",
		"open('b', 'w').close(); os.replace('b', 'd/a'); pay(1)":          "cannot pause the step: it has /data/d/a open",
		"with tempfile.TemporaryFile(dir='/data') as g: pay(1)":           "cannot pause the step: it has /data/tmp",
		"with tempfile.TemporaryFile(dir='/data') as g: g.tell()\npay(1)": "'12'",
	} {
		root := must(os.OpenRoot(t.TempDir()))
		defer func() { _ = root.Close() }()
		config := new(desk).config()
		config.Mounts = []capy.Mount{{Path: "/data", FS: capy.RootFS(root), Mode: capy.WriteThrough}}
		runtime := openRuntime(t, config)
		if got, _ := runThrough(t, runtime, pausable(t, runtime), start+source+end, capy.Options{Repr: true}); !strings.HasPrefix(got, want) {
			t.Errorf("%s\ngot %s", source, got)
		}
	}
}

// shelves is the host and the codec of live objects whose Ref is a string. It answers with a plain Go int.
type shelves struct {
	tills
	class *live.Class
}

func (shelves) Do(_ context.Context, op *live.Operation) (any, error) {
	return len(op.Args[0].(live.Instance).Ref.(string)), nil
}

func (shelves) Release(any, int) {}

func (shelves) EncodeLive(_ context.Context, instance live.Instance) ([]byte, error) {
	name, _ := instance.Ref.(string)
	return []byte(name), nil
}

func (s shelves) DecodeLive(_ context.Context, data []byte) (live.Instance, error) {
	if len(data) == 0 {
		return live.Instance{Class: s.class}, nil
	}
	return live.Instance{Class: s.class, Ref: string(data)}, nil
}

func TestLiveObjectsInPendingCalls(t *testing.T) {
	ctx, class := t.Context(), &live.Class{Name: "Shelf", Special: []string{"__len__"}, Host: shelves{}}
	executor := openRuntime(t, new(desk).config()).NewExecutor()
	if err := executor.AllowPauses(shelves{class: class}); err != nil {
		t.Fatal(err)
	}
	_, err := executor.RunSource(ctx, "s = ask(1)\nn = len(s)\npay(s)\nn", capy.Options{})
	first, ids := pauseOf(t, err).Calls[0].ID, map[string]bool{}
	for _, name := range []string{"a", "bc", "a"} {
		fork := must(executor.Fork(ctx))
		_, err := fork.Resume(ctx, map[string]capy.Answer{first: capy.Returned(live.Instance{Class: class, Ref: name}, nil)}, capy.Options{})
		calls := pauseOf(t, err).Calls
		ids[calls[0].ID] = true
		if got := shown(fork.Resume(ctx, approveAll(calls), capy.Options{Repr: true})); got != fmt.Sprint(len(name)) {
			t.Error(got)
		}
	}
	if len(ids) != 2 {
		t.Errorf("two objects have the IDs %v", ids)
	}
}
