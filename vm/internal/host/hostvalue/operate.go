package hostvalue

import (
	"errors"
	"strings"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/internal/bridge"
	"github.com/capy/capy/vm/internal/algo/wtf8"
	"github.com/capy/capy/vm/internal/modules/decimal"
	"github.com/capy/capy/vm/internal/object"
	"github.com/capy/capy/vm/live"
)

// operationCost is the operations charged for a trip to the host. They also pay for the searches that find what to release.
const operationCost = 2000

// operate has a host do an operation, and meanwhile does what the host asks of the objects that it was lent.
func operate(t *object.Thread, host live.Host, kind, name string, args []object.Value, keywords []*object.Str) (object.Value, error) {
	if err := t.Tick(operationCost); err != nil {
		return object.Nil, err
	} else if host == nil {
		return object.Nil, t.TypeErrorf("the object has no host")
	}
	arguments := t.NewList(args...) // a callback may move the stack
	op := &live.Operation{Kind: kind, Name: name, Decimal: decimal.ChangedContext(t)}
	for _, keyword := range keywords {
		op.Keywords = append(op.Keywords, strings.Clone(keyword.String()))
	}
	subject := object.Nil
	if len(args) > 0 {
		subject = arguments.Items[0]
	}
	var err error
	if kind == live.Copy && referenceOf(subject) != nil && referenceOf(subject).sent != nil {
		// This asks for the host's own fields, so the script's changes stay behind.
		op.Args = []any{live.Instance{Class: referenceOf(subject).class, Ref: referenceOf(subject).ref}}
	} else if op.Args, err = lendAll(t, arguments.Items); err != nil {
		return object.Nil, err
	}
	if err := audit(t, kind, name, subject, op.Args, op.Keywords); err != nil {
		return object.Nil, err
	}
	tableOf(t).count(kind, subject)
	j := t.Host.Journal
	if j != nil && !strings.Contains(questions, " "+kind+" ") {
		j.Spoil(unrecordable(op))
	}
	if j.IsReplaying() {
		return finish(importer{t: t, arguments: arguments}, op, message{})
	}

	do := doAside
	if _, ok := host.(live.Attentive); ok {
		do = doHere
	}
	outcome, err := do(importer{t: t, arguments: arguments}, host, op)
	if err != nil {
		return object.Nil, err
	}
	return finish(importer{t: t, arguments: arguments}, op, outcome)
}

// count notes an operation, for those who have read ahead.
func (tb *table) count(kind string, subject object.Value) {
	if subject.IsNil() {
		return
	}
	if r := referenceOf(subject); r != nil && r.ref == nil || kind == live.IsSubclass {
		return
	}
	tb.uses++
	word := strings.Trim(kind, "_")
	if kind == live.Call || strings.HasPrefix(word, "set") || strings.HasPrefix(word, "del") || isInPlace(word) {
		tb.changes++
	}
}

func isInPlace(word string) bool {
	return word[0] == 'i' && strings.Contains(" "+operatorWords+" ", " "+word[1:]+" ")
}

func lendAll(t *object.Thread, values []object.Value) ([]any, error) {
	e, copies := Exporter{Thread: t, lends: true}, make([]any, len(values))
	for i, v := range values {
		var err error
		if copies[i], err = e.Export(v); errors.Is(err, ErrTooLarge) {
			return nil, t.ValueErrorf("the arguments are cyclic, nested deeper than %d levels or too large to pass to the host", capability.MaxResultDepth)
		} else if err != nil {
			return nil, err
		}
	}
	return copies, nil
}

// audit reports an operation. The subject is Nil for an import.
func audit(t *object.Thread, kind, name string, subject object.Value, args []any, keywords []string) error {
	if t.Host.OnOperation == nil {
		return nil
	}
	event := bridge.Event{Kind: bridge.Operated, Mode: kind, Name: name}
	if !subject.IsNil() {
		class := subject.AsType()
		if class == nil {
			class = subject.Type()
		}
		event.Name = strings.TrimSuffix(class.DottedName()+"."+name, ".")
	}
	given := len(args) - len(keywords)
	event.Arguments.Positional = args[:given]
	for i, keyword := range keywords {
		event.Arguments.Keywords = append(event.Arguments.Keywords, bridge.Pair{Key: keyword, Value: args[given+i]})
	}
	t.Host.OnOperation(event)
	return t.CheckClock()
}

func finish(in importer, op *live.Operation, outcome message) (object.Value, error) {
	t := in.t
	// A host that gave up because the run is over must not look like one that failed.
	if err := t.CheckClock(); err != nil {
		return object.Nil, err
	}
	if t.Host.Journal != nil {
		if recordAnswer(t, op, &outcome); t.Aborted() != nil {
			return object.Nil, t.Aborted()
		}
	}
	s, result := t.Steps(), object.None
	if outcome.err == nil {
		result = s.Keep(in.value(outcome.value))
	} else {
		outcome.err = failure(t, outcome.err)
	}
	if s.OK(settle(in, op)) && s.OK(t.Tick(0)) && s.OK(outcome.err) {
		return result, nil
	}
	return object.Nil, s.Err
}

func failure(t *object.Thread, err error) error {
	if refusal, ok := errors.AsType[*live.Refusal](err); ok {
		act := capability.ReachHostAttribute
		switch refusal.What {
		case "module":
			act = capability.ReachHostModule
		case "function":
			act = capability.ReachHostFunction
		}
		return t.Deny(act, wtf8.Repair(refusal.Name))
	}
	if what, ok := errors.AsType[live.Unsupported](err); ok {
		return t.Unsupported(wtf8.Repair(string(what)))
	}
	return Raise(t, err)
}

// settle does what the host has added to an operation. Every change is read before any is made, since their paths may cross.
func settle(in importer, op *live.Operation) error {
	t, s := in.t, in.t.Steps()
	var changes []object.Value
	for _, change := range op.Changed {
		changes = append(changes, s.Keep(in.argument(change.Container)), s.Keep(in.value(change.Items)))
	}
	for i := 0; i < len(changes); i += 2 {
		fill := "extend"
		if changes[i].AsDict() != nil || changes[i].AsSet() != nil {
			fill = "update"
		}
		s.CallMethod(changes[i], object.Intern("clear"))
		s.CallMethod(changes[i], object.Intern(fill), changes[i+1])
	}
	tb := tableOf(t)
	for _, id := range op.Returned {
		delete(tb.lentIDs, tb.lent[id])
		delete(tb.lent, id)
	}
	if op.Printed != "" {
		s.OK(t.Print(wtf8.Repair(op.Printed)))
	}
	return s.Err
}

func (in importer) argument(path live.Argument) (object.Value, error) {
	if in.arguments == nil || len(path) == 0 {
		return object.Nil, in.t.TypeErrorf("only an operation's outcome or callback can refer to one of its arguments")
	}
	found := in.arguments.Value()
	keys, err := in.items(path)
	for i := 0; i < len(keys) && err == nil; i++ {
		found, err = in.t.GetItem(found, keys[i])
	}
	return found, err
}
