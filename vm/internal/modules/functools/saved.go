package functools

import (
	"math"
	"slices"

	"github.com/capy/capy/vm/internal/object"
)

const (
	genericRecipe  = "functools.singledispatch"
	dispatchRecipe = "functools.dispatch"
	registerRecipe = "functools.register"
	boundRecipe    = "functools.singledispatchmethod"
	unboundRecipe  = "functools.partialmethod"
	cacheRecipe    = "functools.lru_cache"
	orderingRecipe = "functools.total_ordering"
)

// Catalog adds the objects of this package.
func Catalog(c *object.Catalog) {
	c.Kind("functools.wrapper", &function{})
	c.Kind("functools.partial", &partial{})
	c.Kind("functools.dispatcher", &dispatcher{})
	c.Kind("functools.cache", &cache{})
	c.Kind("functools.KeyWrapper", &sortKey{})
	c.Recipe(genericRecipe, object.Capturing(genericCall))
	c.Recipe(dispatchRecipe, object.Capturing(dispatchFunction))
	c.Recipe(unboundRecipe, object.Capturing(unboundCall))
	c.Recipe(registerRecipe, func(t *thread, _ string, _ *object.Type, captured []value) value {
		if d := dispatcherIn(captured, 2); d != nil && !captured[1].IsNil() {
			return registrar(t, d, captured[1])
		}
		return object.Nil
	})
	c.Recipe(boundRecipe, func(t *thread, _ string, _ *object.Type, captured []value) value {
		if d := dispatcherIn(captured, 3); d != nil && captured[2].AsType() != nil {
			return boundCall(t, d, captured[1], captured[2].AsType())
		}
		return object.Nil
	})
	c.Recipe(cacheRecipe, func(t *thread, _ string, _ *object.Type, captured []value) value {
		if len(captured) == 2 && captured[0].IsInt() {
			return cacheDecorator(t, max(int(captured[0].Int64()), unbounded), captured[1] == object.True)
		}
		return object.Nil
	})
	c.Recipe(orderingRecipe, remakeOrdering)
	c.Constant("functools.keyword mark", keywordMark)
	c.Classes("functools.", functionType, cacheType, cacheInfoType, sortKeyType, placeholderType)
}

// dispatcherIn returns the first of some captured values, if they are so many and it is a dispatcher.
func dispatcherIn(captured []value, count int) (d *dispatcher) {
	if len(captured) == count {
		d, _ = captured[0].Object().(*dispatcher)
	}
	return d
}

func remakeOrdering(t *thread, name string, owner *object.Type, captured []value) value {
	all := orderings()
	named := func(name string) int {
		return slices.IndexFunc(all, func(each ordering) bool { return each.name.String() == name })
	}
	return object.Capturing(func(t *thread, root *object.Str) value {
		if owner == nil || named(name) < 0 || named(root.String()) < 0 {
			return object.Nil
		}
		return all[named(name)].method(t, owner, all[named(root.String())])
	})(t, name, owner, captured)
}

func (f *function) Describe(s *object.Snapshot) {
	s.Attrs(&f.Attrs)
	object.Pointer(s, "", &f.call, object.Fixed)
	s.Check(func() bool { return f.call.IsFunction() && !f.call.IsShared() })
}

func (p *partial) Describe(s *object.Snapshot) {
	object.OneOf(s, &p.class, partialType, partialMethodType)
	s.Value("func", &p.fn)
	object.Pointer(s, "args", &p.args, object.Required)
	object.Pointer(s, "keywords", &p.keywords, object.Required)
	s.Attrs(&p.Attrs)
}

func (d *dispatcher) Describe(s *object.Snapshot) {
	s.Value("func", &d.fallback)
	object.Pointer(s, "registry", &d.registry, object.Required)
	s.Flags(&d.hasVirtual)
	s.Attrs(&d.Attrs)
}

func (c *cache) Describe(s *object.Snapshot) {
	s.Value("__wrapped__", &c.fn)
	object.Own(s, &c.results)
	object.Within(s, &c.maxSize, unbounded, math.MaxInt)
	s.Counts(&c.hits, &c.misses)
	s.Flags(&c.typed)
	s.Attrs(&c.Attrs)
}

func (k *sortKey) Describe(s *object.Snapshot) {
	s.Value("<function>", &k.compare)
	s.Optional("obj", &k.subject)
}
