package serve

import (
	"context"
	"errors"

	"github.com/capy/capy"
	"github.com/capy/capy/vm/live"
)

var errOperationOver = errors.New("the operation is over")

// client is the host of the client's modules, and of the class that has this number.
type client struct {
	*server
	class int64
}

// referenceTo returns the number of a class of the client's, or the dotted name of one of capy's.
func referenceTo(class *live.Class) any {
	if host, ok := class.Host.(client); ok {
		return host.class
	}
	return class.Module + "." + class.Name
}

// share takes up what an initialize request offers, and returns the client's modules.
func (s *server) share(r *request) (modules []string, err error) {
	if err := capy.Decode(member[any](r.params, "host_modules"), &modules); err != nil {
		return nil, invalidParams("host_modules: %v", err)
	}
	sharing := live.Sharing{Modules: map[string]live.Host{}, KeepTypes: member[bool](r.params, "keep_types")}
	for _, name := range modules {
		sharing.Modules[name] = client{server: s}
	}
	return modules, s.executor.Share(sharing)
}

func (s *server) defineClass(params capy.Dict) error {
	number, ok := member[any](params, "number").(int64)
	class := &live.Class{
		Module: member[string](params, "module"), Name: member[string](params, "name"), Kind: live.Kind(member[string](params, "kind")),
		Frozen: member[bool](params, "frozen"), Host: client{s, number},
	}
	if !ok || class.Name == "" {
		return invalidParams(`define_class needs a "number" and a "name"`)
	}
	err := errors.Join(capy.Decode(member[any](params, "fields"), &class.Fields), capy.Decode(member[any](params, "special"), &class.Special))
	for _, reference := range member[[]any](params, "bases") {
		base, failure := s.decoder.class(reference)
		class.Bases, err = append(class.Bases, base), errors.Join(err, failure)
	}
	if err != nil {
		return invalidParams("define_class: %v", err)
	}
	if _, isTaken := s.decoder.classes.LoadOrStore(number, class); isTaken {
		return invalidParams("class %d is already defined", number)
	}
	return nil
}

func (c client) Release(ref any, times int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.released = append(c.released, ref, int64(times))
}

// releaseAll releases the objects in a parsed message that the script will never see.
func (s *server) releaseAll(value any) {
	switch v := value.(type) {
	case []any:
		for _, item := range v {
			s.releaseAll(item)
		}
	case capy.Dict:
		if ref, ok := item[any](member[[]any](v, "v"), 1).(int64); ok && member[string](v, tagKey) == "live" {
			client{server: s}.Release(ref, 1)
		}
		for _, item := range v {
			s.releaseAll(item.Value)
		}
	}
}

func (s *server) takeReleased(isInStep bool) (released []any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !isInStep || !s.hasAsync {
		released, s.released = s.released, nil
	}
	return released
}

// HeedsContext makes a client [live.Attentive].
func (client) HeedsContext() {}

func (c client) Do(ctx context.Context, op *live.Operation) (any, error) {
	params := object("op", op.Kind, "name", op.Name, "args", op.Args)
	if len(op.Keywords) > 0 {
		params = append(params, object("keywords", listOf(op.Keywords))...)
	}
	if d := op.Decimal; d != nil {
		params = append(params, object("decimal", object(
			"prec", d.Precision, "rounding", d.Rounding, "Emin", d.Emin, "Emax", d.Emax, "capitals", d.Capitals, "clamp", d.Clamp, "traps", listOf(d.Traps),
		))...)
	}
	reply, err := c.call(ctx, "operate", params, func(request capy.Dict) {
		value, err := c.operateInScript(op, member[capy.Dict](request, "params"))
		c.respond(member[any](request, "id"), appendValue(nil, value), err)
	})
	if err != nil {
		return nil, err
	}
	failure := member[capy.Dict](reply, "error")
	if failure == nil {
		result := member[capy.Dict](reply, "result")
		if err := c.readAdditions(op, result); err != nil {
			return nil, err
		}
		return c.decoder.decode(member[any](result, "value"))
	}
	data := member[capy.Dict](failure, "data")
	if err := c.readAdditions(op, data); err != nil {
		return nil, err
	} else if refused := member[[]any](data, "refused"); refused != nil {
		return nil, &live.Refusal{What: item[string](refused, 0), Name: item[string](refused, 1)}
	} else if what := member[string](data, "unsupported"); what != "" {
		return nil, live.Unsupported(what)
	}
	return nil, c.raised(failure)
}

// readAdditions reads what the client may add to any message about an operation.
func (s *server) readAdditions(op *live.Operation, members capy.Dict) error {
	op.Printed = member[string](members, "printed")
	for _, id := range member[[]any](members, "returned") {
		number, _ := id.(int64)
		op.Returned = append(op.Returned, number)
	}
	changes := member[[]any](members, "changed")
	if _, err := s.decoder.decode(changes); err != nil {
		return err
	}
	for i := range changes {
		change := item[[]any](changes, i)
		op.Changed = append(op.Changed, live.Change{Container: item[[]any](change, 0), Items: item[any](change, 1)})
	}
	return nil
}

// deliverOperation hands the client's request to the operation of ours that it is made during.
func (s *server) deliverOperation(request capy.Dict) {
	s.mu.Lock()
	c := s.calls[member[int64](member[capy.Dict](request, "params"), "during")]
	isTaken := c != nil && len(c.operations) < cap(c.operations)
	if isTaken {
		c.operations <- request
	}
	s.mu.Unlock()
	if !isTaken {
		s.respond(member[any](request, "id"), nil, errOperationOver)
	}
}

func (s *server) operateInScript(during *live.Operation, params capy.Dict) (any, error) {
	op := &live.Operation{Kind: member[string](params, "op"), Name: member[string](params, "name"), Args: member[[]any](params, "args")}
	_, err := s.decoder.decode(op.Args)
	if err = errors.Join(err, s.readAdditions(op, params), capy.Decode(member[any](params, "keywords"), &op.Keywords)); err != nil {
		return nil, invalidParams("operate: %v", err)
	}
	return during.Script(op)
}
