package contextlib

import (
	"slices"

	"github.com/capy/capy/vm/internal/object"
)

const managerRecipe, decoratedRecipe = "contextlib.contextmanager", "contextlib.ContextDecorator"

// Catalog adds the objects of this package.
func Catalog(c *object.Catalog) {
	c.Kind("contextlib.manager", &generatorManager{})
	c.Kind("contextlib.redirection", &redirection{})
	c.Kind("contextlib.ExitStack", &exitStack{})
	c.Recipe(managerRecipe, func(t *thread, _ string, _ *object.Type, captured []value) value {
		if len(captured) != 2 || captured[1].IsNil() || captured[0].AsType() != generatorManagerType && captured[0].AsType() != asyncGeneratorManagerType {
			return object.Nil
		}
		return managerCall(t, captured[0].AsType(), captured[1])
	})
	c.Recipe(decoratedRecipe, func(t *thread, _ string, _ *object.Type, captured []value) value {
		if len(captured) != 3 || slices.Contains(captured, object.Nil) {
			return object.Nil
		}
		return decoratedCall(t, captured[0], captured[1], captured[2] == object.True)
	})
}

func (m *generatorManager) Describe(s *object.Snapshot) {
	object.OneOf(s, &m.class, generatorManagerType, asyncGeneratorManagerType)
	s.Value("gen", &m.generator)
	s.Value("func", &m.fn)
	object.Pointer(s, "args", &m.args, object.Required)
	object.Pointer(s, "kwds", &m.keywords, object.Optional)
	s.Attrs(&m.Attrs)
}

func (r *redirection) Describe(s *object.Snapshot) {
	object.OneOf(s, &r.class, redirectStdoutType, redirectStderrType)
	s.Value("<target>", &r.target)
	s.Values("<replaced>", &r.replaced, object.Optional)
	s.Attrs(&r.Attrs)
}

func (stack *exitStack) Describe(s *object.Snapshot) {
	object.OneOf(s, &stack.class, exitStackType, asyncExitStackType)
	object.Each(s, &stack.exits, func(e *exit) {
		s.Optional("<manager>", &e.manager)
		s.Optional("<callback>", &e.fn)
		object.Pointer(s, "<args>", &e.args, object.Optional)
		object.Pointer(s, "<kwds>", &e.keywords, object.Optional)
		s.Flags(&e.isAsync)
		s.Require(!e.fn.IsNil() || !e.manager.IsNil() && e.args == nil)
	})
	s.Attrs(&stack.Attrs)
}
