package functools

import (
	"github.com/capy/capy/vm/internal/modules/internal/record"
	"github.com/capy/capy/vm/internal/object"
)

const (
	unbounded      = -1
	defaultMaxSize = 128
)

var (
	cacheType     = object.NewType("functools._lru_cache_wrapper", cacheClass{})
	cacheInfoType = record.NewType("functools.CacheInfo", "hits misses maxsize currsize")
	// keywordMark parts the positional arguments in a key from the named ones.
	keywordMark = object.NewSingleton(object.ObjectType)
)

// cache is a function under lru_cache.
type cache struct {
	object.Header
	object.Attrs
	fn value
	// results is in order of use, when there is a maxSize.
	results *object.Dict
	// spare is the key of the last hit, which the next call can fill again.
	spare                 *object.Tuple
	maxSize, hits, misses int
	typed                 bool
}

var _ object.Memo = (*cache)(nil)

func (*cache) Type() *object.Type { return cacheType }

func defineCaches(b *object.ModuleBuilder) {
	b.Function("lru_cache", "def maxsize=, typed=", lruCache)
	b.Function("cache", "def user_function, /", func(t *thread, _ value, a []value) (value, error) {
		return newCache(t, a[0], unbounded, false)
	})
}

func lruCache(t *thread, _ value, a []value) (value, error) {
	typed, err := t.Flag(a[1], false)
	if err != nil {
		return object.Nil, err
	}
	maxSize := defaultMaxSize
	switch first := a[0]; {
	case first.IsNil():
	case first.IsNone():
		maxSize = unbounded
	case first.IsInteger():
		maxSize, err = t.ToInt(first)
		maxSize = max(maxSize, 0)
	case first.IsCallable():
		return newCache(t, first, maxSize, typed)
	default:
		err = t.TypeErrorf("Expected first argument to be an integer, a callable, or None")
	}
	return cacheDecorator(t, maxSize, typed), err
}

func newCache(t *thread, fn value, maxSize int, typed bool) (value, error) {
	if !fn.IsCallable() {
		return object.Nil, t.TypeErrorf("the first argument must be callable")
	}
	wrapper := t.New(&cache{fn: fn, results: t.AllocDict(0), maxSize: maxSize, typed: typed})
	return wrapper, updateWrapper(t, wrapper, fn, assignments, updates)
}

func (c *cache) key(t *thread, args []value, keywords []*object.Str) (value, error) {
	if len(keywords) == 0 && !c.typed {
		if len(args) == 1 && (args[0].IsInt() || args[0].Kind() == object.KindStr) {
			return args[0], nil
		}
		key := c.spare
		if c.spare = nil; key == nil || key.Len() != len(args) || len(args) == 0 {
			key = t.AllocTuple(len(args))
		}
		copy(key.Items(), args)
		return t.Hold(key.Value()), nil
	}
	parts := t.NewList(args...)
	parts.Items = append(parts.Items, keywordMark)
	for _, keyword := range keywords {
		parts.Items = append(parts.Items, keyword.Value())
	}
	for i := 0; c.typed && i < len(args); i++ {
		parts.Items = append(parts.Items, args[i].Type().Value())
	}
	return t.ToTuple(parts.Value())
}

func (c *cache) Wrapped() value { return c.fn }

func (c *cache) Recall(t *thread, args []value, keywords []*object.Str) (result, key value, err error) {
	if c.maxSize == 0 {
		c.misses++
		return object.Nil, object.None, nil
	}
	if key, err = c.key(t, args, keywords); err != nil {
		return object.Nil, object.Nil, err
	}
	if result, err = c.lookup(t, key); err != nil {
		return object.Nil, object.Nil, withoutMentionOfKey(t, key, err)
	}
	if result.IsNil() {
		c.misses++
	} else {
		c.hits++
		c.spare = key.ExactTuple()
	}
	return result, key, nil
}

func (c *cache) Remember(t *thread, key, result value) error {
	if c.maxSize == 0 {
		return nil
	}
	if err := c.results.Set(t, t.Hold(key), t.Hold(result)); err != nil {
		return err
	}
	if c.maxSize != unbounded && c.results.Len() > c.maxSize {
		c.results.DeleteAt(c.results.NextAt(0))
	}
	return nil
}

func (c *cache) call(t *thread, args []value, keywords []*object.Str) (value, error) {
	result, key, err := c.Recall(t, args, keywords)
	if !result.IsNil() || err != nil {
		return result, err
	}
	if result, err = t.Invoke(c.fn, args, keywords); err != nil {
		return object.Nil, err
	}
	return result, c.Remember(t, key, result)
}

func (c *cache) lookup(t *thread, key value) (value, error) {
	if c.maxSize == unbounded {
		return c.results.Get(t, key)
	}
	at, err := c.results.Find(t, key)
	if at < 0 || err != nil {
		return object.Nil, err
	}
	_, result := c.results.EntryAt(at)
	return result, c.results.MoveToBack(t, at)
}

// withoutMentionOfKey rewords the error for an unhashable argument: the script never saw a dict.
func withoutMentionOfKey(t *thread, key value, err error) error {
	if object.Catch(err, object.TypeError) != nil {
		if _, plain := t.Hash(key); plain != nil {
			return plain
		}
	}
	return err
}

func (c *cache) limit() value {
	if c.maxSize == unbounded {
		return object.None
	}
	return object.Int(c.maxSize)
}

type cacheClass struct{}

func (cacheClass) Define(b *object.TypeBuilder) {
	b.NoConstructor()
	b.Traits(object.HasDict)
	b.Get = bindInstance
	b.GetMissing = func(t *thread, self value, name *object.Str) (value, error) {
		if !name.Equal(nameAnnotate) {
			return object.Nil, nil
		}
		return t.FindTrustedAttr(object.Self[*cache](self).fn, name) // whoever asked has gated the name
	}
	b.Call = func(t *thread, self value, args []value, keywords []*object.Str) (value, error) {
		return self.Object().(*cache).call(t, args, keywords)
	}
	b.Method("cache_info", "", func(t *thread, self value, _ []value) (value, error) {
		c := object.Self[*cache](self)
		return record.New(t, cacheInfoType, object.Int(c.hits), object.Int(c.misses), c.limit(), object.Int(c.results.Len())), nil
	})
	b.Method("cache_clear", "", func(_ *thread, self value, _ []value) (value, error) {
		c := object.Self[*cache](self)
		c.results.Clear()
		c.hits, c.misses, c.spare = 0, 0, nil
		return object.None, nil
	})
	b.Method("cache_parameters", "", func(t *thread, self value, _ []value) (value, error) {
		c, parameters := object.Self[*cache](self), t.NewDict()
		parameters.SetStr(t, object.Intern("maxsize"), c.limit())
		parameters.SetStr(t, object.Intern("typed"), object.Bool(c.typed))
		return parameters.Value(), nil
	})
	b.CopiesAsItselfWith("", "memo, /")
}

func cacheDecorator(t *thread, maxSize int, typed bool) value {
	return object.Remade(cacheRecipe, t.NewFunction("decorating_function", "def user_function", func(t *thread, _ value, a []value) (value, error) {
		return newCache(t, a[0], maxSize, typed)
	}, object.Int(maxSize), object.Bool(typed)))
}
