package object

import "sync"

// special ties one dunder method to its slot, in both directions.
type special struct {
	name *Str
	// wrap returns the method that exposes a builtin type's slot, or a nil Func.
	wrap func(s *Slots) (signature string, fn Func)
	// inherit copies the slot from a builtin base.
	inherit func(to, from *Slots)
	// dispatch sets the slot to call the method that the class defines.
	dispatch func(s *Slots)
}

type specialTable struct {
	ordered            []*special
	byName             map[string]*special
	forward, reflected [binaryOpCount]*Str
}

// specials cannot use sync.OnceValue, whose initialiser would refer to itself.
var specials struct {
	once  sync.Once
	table specialTable
}

func specialMethods() *specialTable {
	specials.once.Do(func() {
		table := &specials.table
		table.byName = make(map[string]*special, 96)
		table.addConversions()
		table.addContainers()
		table.addComparisons()
		table.addOperators()
		table.addAttributes()
	})
	return &specials.table
}

// addSpecial declares the method of one slot. wrap gets the slot's function, and
// dispatcher gets the method's name.
func addSpecial[F any](table *specialTable, name, signature string, field func(*Slots) *F,
	isSet func(F) bool, wrap func(F) Func, dispatcher func(name *Str) F,
) *special {
	interned := Intern(name)
	dispatch := dispatcher(interned)
	entry := &special{
		name: interned,
		wrap: func(s *Slots) (string, Func) {
			if !isSet(*field(s)) {
				return "", nil
			}
			return signature, wrap(*field(s))
		},
		inherit:  func(to, from *Slots) { *field(to) = *field(from) },
		dispatch: func(s *Slots) { *field(s) = dispatch },
	}
	table.add(entry)
	return entry
}

func (table *specialTable) add(entry *special) {
	table.ordered = append(table.ordered, entry)
	table.byName[entry.name.text] = entry
}

func (table *specialTable) addUnary(name string, field func(*Slots) *UnaryFunc) {
	addSpecial(table, name, "", field, func(f UnaryFunc) bool { return f != nil },
		func(f UnaryFunc) Func {
			return func(t *Thread, self Value, _ []Value) (Value, error) { return f(t, self) }
		},
		func(name *Str) UnaryFunc {
			return func(t *Thread, self Value) (Value, error) { return t.dispatch(self, name) }
		})
}

func (table *specialTable) addBinary(name string, field func(*Slots) *BinaryFunc) *special {
	return addSpecial(table, name, "value, /", field, func(f BinaryFunc) bool { return f != nil },
		func(f BinaryFunc) Func {
			return func(t *Thread, self Value, a []Value) (Value, error) { return f(t, self, a[0]) }
		},
		func(name *Str) BinaryFunc {
			return func(t *Thread, a, b Value) (Value, error) { return t.dispatch(a, name, b) }
		})
}

func (table *specialTable) addNamed(name string, field func(*Slots) *NamedFunc) *special {
	return addSpecial(table, name, "name, /", field, func(f NamedFunc) bool { return f != nil },
		func(f NamedFunc) Func {
			return func(t *Thread, self Value, a []Value) (Value, error) {
				if name == "__format__" {
					spec, err := t.StrArg(a[0], "__format__() argument")
					if err != nil {
						return Nil, err
					}
					return f(t, self, spec)
				}
				attribute, err := t.AttrName(a[0])
				if err == nil {
					err = t.gateRead(attribute)
				}
				if err != nil {
					return Nil, err
				}
				found, err := f(t, self, attribute)
				return t.finishAttr(self, attribute, found, err)
			}
		},
		func(name *Str) NamedFunc {
			return func(t *Thread, self Value, s *Str) (Value, error) { return t.dispatch(self, name, s.Value()) }
		})
}

type (
	storeFunc  = func(t *Thread, self, key, value Value) error
	removeFunc = func(t *Thread, self, key Value) error
)

func (table *specialTable) addStore(name string, field func(*Slots) *storeFunc) {
	addSpecial(table, name, "key, value, /", field, func(f storeFunc) bool { return f != nil },
		func(f storeFunc) Func {
			return func(t *Thread, self Value, a []Value) (Value, error) { return None, f(t, self, a[0], a[1]) }
		},
		func(name *Str) storeFunc {
			return func(t *Thread, self, key, value Value) error {
				_, err := t.dispatch(self, name, key, value)
				return err
			}
		})
}

func (table *specialTable) addRemove(name string, field func(*Slots) *removeFunc) {
	addSpecial(table, name, "key, /", field, func(f removeFunc) bool { return f != nil },
		func(f removeFunc) Func {
			return func(t *Thread, self Value, a []Value) (Value, error) { return None, f(t, self, a[0]) }
		},
		func(name *Str) removeFunc {
			return func(t *Thread, self, key Value) error {
				_, err := t.dispatch(self, name, key)
				return err
			}
		})
}

// addQuery declares a slot that takes only the receiver and gives a Go value.
func addQuery[R any](table *specialTable, name string, field func(*Slots) *func(*Thread, Value) (R, error),
	box func(R) Value, dispatcher func(t *Thread, self Value, name *Str) (R, error),
) {
	type query = func(*Thread, Value) (R, error)
	addSpecial(table, name, "", field, func(f query) bool { return f != nil },
		func(f query) Func {
			return func(t *Thread, self Value, _ []Value) (Value, error) {
				result, err := f(t, self)
				return box(result), err
			}
		},
		func(name *Str) query {
			return func(t *Thread, self Value) (R, error) { return dispatcher(t, self, name) }
		})
}

func (table *specialTable) addConversions() {
	table.addUnary("__repr__", func(s *Slots) *UnaryFunc { return &s.Repr })
	table.addUnary("__str__", func(s *Slots) *UnaryFunc { return &s.Str })
	table.addUnary("__index__", func(s *Slots) *UnaryFunc { return &s.Index })
	table.addUnary("__int__", func(s *Slots) *UnaryFunc { return &s.Int })
	table.addUnary("__float__", func(s *Slots) *UnaryFunc { return &s.Float })
	table.addNamed("__format__", func(s *Slots) *NamedFunc { return &s.Format })
	addQuery(table, "__hash__", func(s *Slots) *func(*Thread, Value) (int64, error) { return &s.Hash }, Int64, dispatchHash)
	addQuery(table, "__bool__", func(s *Slots) *func(*Thread, Value) (bool, error) { return &s.Bool }, Bool, dispatchBool)
	table.add(&special{
		name:     nameCall,
		wrap:     func(*Slots) (string, Func) { return "", nil }, // it takes raw arguments: see TypeBuilder.exposeSlots
		inherit:  func(to, from *Slots) { to.Call = from.Call },
		dispatch: func(s *Slots) { s.Call = dispatchCall },
	})
}

func (table *specialTable) addContainers() {
	addQuery(table, "__len__", func(s *Slots) *func(*Thread, Value) (int, error) { return &s.Len }, Int, dispatchLen)
	addQuery(table, "__iter__", func(s *Slots) *UnaryFunc { return &s.Iter }, func(v Value) Value { return v }, dispatchIter)
	addSpecial(table, "__next__", "", func(s *Slots) *UnaryFunc { return &s.Next },
		func(f UnaryFunc) bool { return f != nil },
		func(UnaryFunc) Func { return nil }, // likewise, it must keep a generator's return value
		func(name *Str) UnaryFunc {
			return func(t *Thread, self Value) (Value, error) { return t.dispatch(self, name) }
		})
	table.addBinary("__getitem__", func(s *Slots) *BinaryFunc { return &s.GetItem })
	table.addStore("__setitem__", func(s *Slots) *storeFunc { return &s.SetItem })
	table.addRemove("__delitem__", func(s *Slots) *removeFunc { return &s.DelItem })
	type contains = func(t *Thread, self, item Value) (bool, error)
	addSpecial(table, "__contains__", "key, /", func(s *Slots) *contains { return &s.Contains },
		func(f contains) bool { return f != nil },
		func(f contains) Func {
			return func(t *Thread, self Value, a []Value) (Value, error) {
				found, err := f(t, self, a[0])
				return Bool(found), err
			}
		},
		func(*Str) contains { return dispatchContains })
}

func (table *specialTable) addComparisons() {
	type compare = func(t *Thread, self, other Value, op CompareOp) (Value, error)
	for op, name := range compareNames {
		addSpecial(table, name.text, "value, /", func(s *Slots) *compare { return &s.Compare },
			func(f compare) bool { return f != nil },
			func(f compare) Func {
				return func(t *Thread, self Value, a []Value) (Value, error) { return f(t, self, a[0], CompareOp(op)) }
			},
			func(*Str) compare { return dispatchCompare })
	}
}

func (table *specialTable) addOperators() {
	table.addUnary("__neg__", func(s *Slots) *UnaryFunc { return &s.Neg })
	table.addUnary("__pos__", func(s *Slots) *UnaryFunc { return &s.Pos })
	table.addUnary("__invert__", func(s *Slots) *UnaryFunc { return &s.Invert })
	table.addUnary("__abs__", func(s *Slots) *UnaryFunc { return &s.Abs })
	for op, word := range [binaryOpCount]string{
		"add", "sub", "mul", "matmul", "truediv", "floordiv", "mod", "pow", "lshift", "rshift", "and", "or", "xor", "divmod",
	} {
		left := table.addBinary("__"+word+"__", func(s *Slots) *BinaryFunc { return &s.Left[op] })
		right := addSpecial(table, "__r"+word+"__", "value, /", func(s *Slots) *BinaryFunc { return &s.Right[op] },
			func(f BinaryFunc) bool { return f != nil },
			func(f BinaryFunc) Func {
				return func(t *Thread, self Value, a []Value) (Value, error) { return f(t, a[0], self) }
			},
			func(name *Str) BinaryFunc {
				return func(t *Thread, a, b Value) (Value, error) { return t.dispatch(b, name, a) }
			})
		table.forward[op], table.reflected[op] = left.name, right.name
		if BinaryOp(op) != OpDivMod {
			table.addBinary("__i"+word+"__", func(s *Slots) *BinaryFunc { return &s.InPlace[op] })
		}
		switch BinaryOp(op) {
		case OpAdd:
			left.alsoConcat()
		case OpMul:
			left.alsoRepeat()
			right.alsoRepeat()
		case OpPow:
			left.alsoPowMod()
		}
	}
}

func (entry *special) alsoConcat() {
	plain := *entry
	entry.inherit = func(to, from *Slots) { plain.inherit(to, from); to.Concat = from.Concat }
	entry.dispatch = func(s *Slots) { plain.dispatch(s); s.Concat = nil }
	entry.wrap = func(s *Slots) (string, Func) {
		if s.Concat == nil {
			return plain.wrap(s)
		}
		return "value, /", func(t *Thread, self Value, a []Value) (Value, error) { return s.Concat(t, self, a[0]) }
	}
}

func (entry *special) alsoRepeat() {
	plain := *entry
	entry.inherit = func(to, from *Slots) { plain.inherit(to, from); to.Repeat = from.Repeat }
	entry.wrap = func(s *Slots) (string, Func) {
		if s.Repeat == nil {
			return plain.wrap(s)
		}
		return "value, /", func(t *Thread, self Value, a []Value) (Value, error) {
			count, err := t.ToIndex(a[0], OverflowError)
			if err != nil {
				return Nil, err
			}
			return s.Repeat(t, self, max(count, 0))
		}
	}
}

func (entry *special) alsoPowMod() {
	plain := *entry
	entry.inherit = func(to, from *Slots) { plain.inherit(to, from); to.PowMod = from.PowMod }
	entry.dispatch = func(s *Slots) {
		plain.dispatch(s)
		s.PowMod = func(t *Thread, base, exponent, modulus Value) (Value, error) {
			return t.dispatch(base, plain.name, exponent, modulus)
		}
	}
	entry.wrap = func(s *Slots) (string, Func) {
		if s.PowMod == nil {
			return plain.wrap(s)
		}
		return "value, mod=, /", func(t *Thread, self Value, a []Value) (Value, error) {
			if a[1].IsAbsent() {
				return s.Left[OpPow](t, self, a[0])
			}
			return s.PowMod(t, self, a[0], a[1])
		}
	}
}

func (table *specialTable) addAttributes() {
	table.addNamed("__getattribute__", func(s *Slots) *NamedFunc { return &s.GetAttribute }).
		tracks(func(s *Slots) *bool { return &s.customGet })
	table.addNamed("__getattr__", func(s *Slots) *NamedFunc { return &s.GetMissing })
	type setAttr = func(t *Thread, self Value, name *Str, value Value) error
	addSpecial(table, "__setattr__", "name, value, /", func(s *Slots) *setAttr { return &s.SetAttr },
		func(f setAttr) bool { return f != nil },
		func(f setAttr) Func {
			return func(t *Thread, self Value, a []Value) (Value, error) {
				name, err := t.GatedName(a[0])
				if err != nil {
					return Nil, err
				}
				return None, f(t, self, name, a[1])
			}
		},
		func(method *Str) setAttr {
			return func(t *Thread, self Value, name *Str, value Value) error {
				_, err := t.dispatch(self, method, name.Value(), value)
				return err
			}
		}).tracks(func(s *Slots) *bool { return &s.customSet })
	type delAttr = func(t *Thread, self Value, name *Str) error
	addSpecial(table, "__delattr__", "name, /", func(s *Slots) *delAttr { return &s.DelAttr },
		func(f delAttr) bool { return f != nil },
		func(f delAttr) Func {
			return func(t *Thread, self Value, a []Value) (Value, error) {
				name, err := t.GatedName(a[0])
				if err != nil {
					return Nil, err
				}
				return None, f(t, self, name)
			}
		},
		func(method *Str) delAttr {
			return func(t *Thread, self Value, name *Str) error {
				_, err := t.dispatch(self, method, name.Value())
				return err
			}
		})
	table.addDescriptors()
}

// tracks keeps a flag that tells whether the slot is other than object's.
func (entry *special) tracks(isCustom func(*Slots) *bool) {
	plain := *entry
	entry.inherit = func(to, from *Slots) { plain.inherit(to, from); *isCustom(to) = *isCustom(from) }
	entry.dispatch = func(s *Slots) { plain.dispatch(s); *isCustom(s) = true }
}

func (table *specialTable) addDescriptors() {
	table.addStore("__set__", func(s *Slots) *storeFunc { return &s.Set })
	table.addRemove("__delete__", func(s *Slots) *removeFunc { return &s.Delete })
	type get = func(t *Thread, self, instance Value, owner *Type) (Value, error)
	addSpecial(table, "__get__", "instance, owner=, /", func(s *Slots) *get { return &s.Get },
		func(f get) bool { return f != nil },
		func(f get) Func {
			return func(t *Thread, self Value, a []Value) (Value, error) {
				instance, owner := a[0], a[1].AsType()
				switch {
				case instance.IsNone() && owner == nil:
					return Nil, t.TypeErrorf("__get__(None, None) is invalid")
				case instance.IsNone():
					instance = Nil
				case owner == nil:
					owner = instance.Type()
				}
				return f(t, self, instance, owner)
			}
		},
		func(name *Str) get {
			return func(t *Thread, self, instance Value, owner *Type) (Value, error) {
				return t.dispatch(self, name, instance.Or(None), owner.Value())
			}
		})
}
