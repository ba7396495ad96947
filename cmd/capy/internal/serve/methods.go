package serve

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/capy/capy"
	"github.com/capy/capy/capability"
	"github.com/capy/capy/internal/report"
)

// dispatch returns the JSON of a request's result.
func (s *server) dispatch(r *request) ([]byte, error) {
	var result any
	var err error
	switch r.method {
	case "run":
		return s.run(r)
	case "resume":
		return s.resume(r)
	case "abandon":
		err = s.executor.Abandon(r.ctx)
	case "save":
		return s.save(r)
	case "restore":
		result, err = s.restore(r)
	case "initialize":
		result, err = s.initialize(r)
	case "add_tools":
		err = s.addTools(r)
	case "set":
		err = s.set(r)
	case "get":
		result, err = s.get(r)
	case "id":
		result, err = s.id(r)
	case "set_limits":
		err = s.setLimits(r)
	case "names":
		var names []string
		names, err = s.executor.Names()
		result = listOf(names)
	case "write_file":
		err = s.writeFile(r)
	case "read_file":
		result, err = s.readFile(r)
	case "file_names":
		var names []string
		names, err = s.executor.FileNames(r.ctx)
		result = listOf(names)
	case "reset":
		s.decoder.handles.Clear()
		err = s.executor.Reset()
	default:
		err = &fault{codeNoMethod, fmt.Sprintf("unknown method %q", r.method)}
	}
	return appendValue(nil, result), err
}

func invalidParams(format string, args ...any) error {
	return &fault{codeInvalidParams, fmt.Sprintf(format, args...)}
}

// required returns a parameter, which must be there and be of the kind described.
func required[T any](r *request, name, kind string) (T, error) {
	value, ok := member[any](r.params, name).(T)
	if !ok {
		return value, invalidParams("%s needs %q, %s", r.method, name, kind)
	}
	return value, nil
}

func listOf(names []string) []any {
	list := make([]any, len(names))
	for i, name := range names {
		list[i] = name
	}
	return list
}

func (s *server) initialize(r *request) (any, error) {
	if member[int64](r.params, "protocol") != Protocol {
		return nil, invalidParams(`capy %s speaks "protocol": %d`, s.version, Protocol)
	}
	imports := s.runtime.Policy().Imports()
	missing := slices.DeleteFunc(slices.Clone(imports), func(name string) bool {
		return name == capability.All || s.runtime.HasModule(strings.TrimSuffix(name, ".*"))
	})
	hosted, err := s.share(r)
	if err == nil && member[bool](r.params, "pauses") {
		if err = s.executor.AllowPauses(codec{s}); err == nil {
			s.allowsPauses.Store(true)
		}
	}
	if err != nil {
		return nil, err
	}
	missing = slices.DeleteFunc(missing, capability.NewPolicy(capability.Rules{Imports: hosted}).AllowsImport)
	imports = slices.Compact(slices.Sorted(slices.Values(slices.Concat(imports, hosted))))
	return object(
		"protocol", int64(Protocol), "version", s.version, "imports", listOf(imports), "missing_imports", listOf(missing),
		"max_output", int64(s.limits.MaxOutput),
	), nil
}

func (s *server) run(r *request) ([]byte, error) {
	code, err := required[string](r, "code", "a string")
	if err != nil {
		return nil, err
	}
	result, err := s.executor.RunSource(r.ctx, code, optionsOf(r))
	if err == capy.ErrPaused {
		return nil, err
	}
	return s.outcome(result, err), nil
}

func optionsOf(r *request) capy.Options {
	options := capy.Options{Filename: member[string](r.params, "filename"), Repr: member[bool](r.params, "repr")}
	// A step that is resumed without one goes on with the input that it had.
	if stdin, isGiven := member[any](r.params, "stdin").(string); isGiven || r.method == "run" {
		options.Stdin = strings.NewReader(stdin)
	}
	return options
}

// outcome returns the JSON of a step's result.
func (s *server) outcome(result capy.Result, err error) []byte {
	if err == nil {
		result.JSON = appendValue(nil, result.Value)
	}
	text := append(report.AppendMembers([]byte{'{'}, &result, report.Describe(err)), '}')
	if paused, ok := err.(*capy.Paused); ok {
		text = addMember(text, "pending", listOfCalls(paused.Calls))
	} else if calls, _ := s.executor.Pending(); calls != nil { // only this goroutine uses the executor, so it is not busy
		text = addMember(text, "still_paused", true)
	}
	if released := s.takeReleased(false); released != nil {
		text = addMember(text, "release", released)
	}
	return text
}

func (s *server) set(r *request) error {
	variables, err := required[capy.Dict](r, "variables", "an object")
	if err != nil {
		return err
	}
	for _, variable := range variables {
		value, err := s.decoder.decode(variable.Value)
		if err != nil {
			return invalidParams("variable %s: %v", variable.Key, err)
		}
		if err := s.executor.Set(r.ctx, variable.Key.(string), value); err != nil {
			return err
		}
	}
	return nil
}

func (s *server) get(r *request) (any, error) { return readVariable(r, s.executor.Get) }

func (s *server) id(r *request) (any, error) { return readVariable(r, s.executor.ID) }

func readVariable[T any](r *request, read func(context.Context, string) (T, error)) (any, error) {
	name, err := required[string](r, "name", "a string")
	if err != nil {
		return nil, err
	}
	value, err := read(r.ctx, name)
	if errors.Is(err, capy.ErrUndefined) {
		return nil, &fault{codeUndefined, fmt.Sprintf("name '%s' is not defined", name)}
	}
	return value, err
}

// setLimits changes the limits that the request names.
func (s *server) setLimits(r *request) error {
	wanted := struct {
		Timeout   float64 `json:"timeout"`
		MaxOutput int     `json:"max_output"`
	}{s.limits.Timeout.Seconds(), s.limits.MaxOutput}
	if err := capy.Decode(r.params, &wanted); err != nil {
		return invalidParams("set_limits: %v", err)
	}
	nanoseconds := math.Ceil(wanted.Timeout * float64(time.Second))
	if math.Abs(nanoseconds) >= math.MaxInt64 {
		return invalidParams("set_limits: the timeout is too long; 0 lifts it")
	}
	limits := s.limits
	limits.Timeout, limits.MaxOutput = time.Duration(nanoseconds), wanted.MaxOutput
	if err := s.executor.SetLimits(limits); err != nil {
		return invalidParams("%v", err)
	}
	s.limits = limits
	return nil
}
