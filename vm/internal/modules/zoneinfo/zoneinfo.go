// Package zoneinfo is Python's zoneinfo module, over an embedded copy of the
// IANA time zone database.
package zoneinfo

import (
	"path"
	"strings"
	"time"

	"github.com/capy/capy/vm/internal/algo/civil"
	"github.com/capy/capy/vm/internal/modules/datetime"
	"github.com/capy/capy/vm/internal/object"
)

type (
	value  = object.Value
	thread = object.Thread
)

// Module is the zoneinfo module.
var Module = object.NewModule("zoneinfo", func(b *object.ModuleBuilder) {
	b.Types(zoneInfoType, notFoundError, invalidPathWarning)
	b.Const("TZPATH", object.EmptyTuple)
	b.Function("available_timezones", "def ", availableTimezones)
	b.Function("reset_tzpath", "def to=", func(t *thread, _ value, a []value) (value, error) {
		if !a[0].IsAbsent() {
			return object.Nil, t.Unsupported("a search path for zone files")
		}
		return object.None, nil
	})
})

var (
	zoneInfoType       = object.NewType("zoneinfo.ZoneInfo", zoneInfoClass{}, datetime.TZInfoType)
	notFoundError      = object.NewExceptionType("zoneinfo._common.ZoneInfoNotFoundError", object.KeyError)
	invalidPathWarning = object.NewExceptionType("zoneinfo._tzpath.InvalidTZPathWarning", object.RuntimeWarning)
)

func availableTimezones(t *thread, _ value, _ []value) (value, error) {
	keys := t.NewList()
	for line := range strings.Lines(index[1:]) {
		key, _, _ := strings.Cut(line, " ")
		if err := keys.Append(t, t.NewStr(key)); err != nil {
			return object.Nil, err
		}
	}
	return t.Call(object.SetType.Value(), keys.Value())
}

type zoneInfo struct {
	object.Header
	zone
	key value
	// origin is the repr of the file that a zone without a key was read from.
	origin string
	// file is what that zone was read from.
	file []byte
}

func (*zoneInfo) Type() *object.Type { return zoneInfoType }

func (z *zoneInfo) Walk(w *object.Walker) {
	w.Bytes(z.size + len(z.origin) + len(z.file))
	w.Value(z.key)
}

// cache maps a class to the dict of its instances by key.
type cache struct {
	object.Header
	byClass *object.Dict
}

func (*cache) Type() *object.Type { return object.ObjectType }

func cacheOf(t *thread, class value) (*object.Dict, error) {
	byClass := object.State(t, func() *cache { return &cache{byClass: t.AllocDict(0)} }).byClass
	id := object.Int64(t.ID(class))
	if entry, err := byClass.Get(t, id); err != nil {
		return nil, err
	} else if !entry.IsNil() {
		return entry.AsTuple().At(1).ExactDict(), nil
	}
	instances := t.NewDict()
	return instances, byClass.Set(t, id, t.NewTuple(class, instances.Value()))
}

func cached(t *thread, class value, a []value) (value, error) {
	instances, err := cacheOf(t, class)
	if err != nil {
		return object.Nil, err
	}
	made, err := instances.Get(t, a[0])
	if err != nil || !made.IsNil() {
		return made, err
	}
	if made, err = load(t, class, a); err != nil {
		return object.Nil, err
	}
	return made, instances.Set(t, a[0], made)
}

func checkKey(t *thread, key string) error {
	switch {
	case strings.HasPrefix(key, "/"):
		return t.ValueErrorf("ZoneInfo keys may not be absolute paths, got: %s", key)
	case path.Clean(key) != key:
		return t.ValueErrorf("ZoneInfo keys must be normalized relative paths, got: %s", key)
	case key == "." || strings.HasPrefix(key+"/", "../"):
		return t.ValueErrorf("ZoneInfo keys must refer to subdirectories of TZPATH, got: %s", key)
	}
	return nil
}

func load(t *thread, class value, a []value) (value, error) {
	key := a[0].AsStr()
	if key == nil {
		return object.Nil, t.TypeErrorf("expected str, bytes or os.PathLike object, not %s", a[0].TypeName())
	}
	const unpackCost = 20_000
	if err := t.Tick(unpackCost + key.Len()); err != nil {
		return object.Nil, err
	}
	if err := checkKey(t, key.String()); err != nil {
		return object.Nil, err
	}
	file, savings := unpack(key.String())
	if file == nil {
		return object.Nil, t.Errorf(notFoundError, "No time zone found with key %s", key)
	}
	return parse(t, class, file, &zoneInfo{zone: zone{savings: savings}, key: a[0]})
}

func parse(t *thread, class value, file []byte, z *zoneInfo) (value, error) {
	z.size = 256 + 4*len(file)
	err := t.Reserve(z.size)
	if err != nil {
		return object.Nil, err
	}
	if z.location, err = time.LoadLocationFromTZData("", file); err != nil {
		return object.Nil, t.ValueErrorf("Invalid TZif file: magic not found")
	}
	return t.Wrap(class.AsType(), t.New(z)), nil
}

func fromFile(t *thread, class value, a []value) (value, error) {
	const maxFile = 1 << 15 // several times the largest real one
	content, err := t.CallMethod(a[0], object.Intern("read"), object.Int(maxFile))
	if err != nil {
		return object.Nil, err
	}
	file, err := t.ToBuffer(content)
	if err != nil {
		return object.Nil, err
	}
	z := &zoneInfo{key: a[1].Or(object.None), origin: t.Describe(a[0]), file: []byte(file[:min(len(file), maxFile)])}
	return parse(t, class, z.file, z)
}

func clearCache(t *thread, class value, a []value) (value, error) {
	instances, err := cacheOf(t, class)
	if err != nil {
		return object.Nil, err
	}
	if a[0].IsAbsent() {
		instances.Clear()
		return object.None, nil
	}
	return object.None, t.Iterate(a[0], func(key value) error {
		_, err := instances.Delete(t, key)
		return err
	})
}

type zoneInfoClass struct{}

func (zoneInfoClass) Define(b *object.TypeBuilder) {
	b.New("key", cached)
	b.ClassMethod("no_cache", "key", load)
	b.ClassMethod("from_file", "file_obj, /, key=", fromFile)
	b.ClassMethod("clear_cache", "*, only_keys=", clearCache)
	b.Getter("key", func(_ *thread, self value) (value, error) { return object.Self[*zoneInfo](self).key, nil })
	b.Method("utcoffset", "dt, /", query(func(t *thread, _ *zone, moment time.Time) value { return seconds(t, offsetOf(moment)) }))
	b.Method("dst", "dt, /", query(func(t *thread, z *zone, moment time.Time) value { return seconds(t, z.saving(moment)) }))
	b.Method("tzname", "dt, /", query(func(t *thread, _ *zone, moment time.Time) value {
		name, _ := moment.Zone()
		return t.NewStr(strings.ToValidUTF8(name, "?"))
	}))
	b.Method("fromutc", "dt, /", fromUTC)
	for _, name := range []string{"__copy__", "__deepcopy__"} {
		b.Method(name, object.AnyArguments, func(_ *thread, self value, _ []value) (value, error) { return self, nil })
	}
	b.Repr = repr
	b.Str = func(t *thread, self value) (value, error) {
		if key := object.Self[*zoneInfo](self).key; !key.IsNone() {
			return key, nil
		}
		return repr(t, self)
	}
}

func repr(t *thread, self value) (value, error) {
	z := object.Self[*zoneInfo](self)
	if z.key.IsNone() {
		return t.NewStr(self.TypeName() + ".from_file(" + z.origin + ")"), nil
	}
	return t.NewStr(self.TypeName() + "(key=" + t.Describe(z.key) + ")"), nil
}

func seconds(t *thread, n int64) value { return datetime.FromDuration(t, time.Duration(n)*time.Second) }

// wallSeconds reads the fields of a datetime as if they were in UTC.
func wallSeconds(dt value) (wall int64, fold bool) {
	d, _ := datetime.AsDate(dt)
	c, _ := datetime.AsClock(dt)
	return (&civil.Time{Date: d, Hour: c.Hour, Minute: c.Minute, Second: c.Second}).Unix(), c.Fold == 1
}

const lookupCost = 64

// query makes a method that answers from the rule in force at a local time.
func query(answer func(t *thread, z *zone, moment time.Time) value) object.Func {
	return func(t *thread, self value, a []value) (value, error) {
		z := &object.Self[*zoneInfo](self).zone
		switch t.Spend(lookupCost); {
		case a[0].Is(datetime.DateTimeType):
			return answer(t, z, z.onWall(wallSeconds(a[0]))), nil
		case !a[0].IsNone():
			return object.Nil, t.TypeErrorf("argument must be a datetime instance or None, not %s", a[0].TypeName())
		case z.isFixed():
			return answer(t, z, z.at(0)), nil
		}
		return object.None, nil
	}
}

func fromUTC(t *thread, self value, a []value) (value, error) {
	if err := datetime.CheckFromUTC(t, self, a[0]); err != nil {
		return object.Nil, err
	}
	t.Spend(lookupCost)
	z := object.Self[*zoneInfo](self)
	unix, _ := wallSeconds(a[0])
	moment := z.at(unix)
	return datetime.AddOffset(t, a[0], int(offsetOf(moment)), z.isRepeat(moment))
}
