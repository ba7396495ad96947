// Package object is the object model: values, classes, the builtin types and
// the operations on them. Every operation is a method of [Thread], which also
// carries the run's meter.
//
// # Writing a class
//
// An object is a struct that starts with [Header] and has a Type method. Its
// class is a package-level variable with a [Definition]:
//
//	var boxType = object.NewType("boxes.Box", boxClass{})
//
//	type box struct {
//		object.Header
//		item object.Value
//	}
//
//	func (*box) Type() *object.Type { return boxType }
//
//	type boxClass struct{}
//
//	func (boxClass) Define(b *object.TypeBuilder) {
//		b.New("item=", func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
//			return t.New(&box{item: a[0].Or(object.None)}), nil
//		})
//		b.Getter("item", func(_ *object.Thread, self object.Value) (object.Value, error) {
//			return object.Self[*box](self).item, nil
//		})
//	}
//
// Scripts can subclass it with no more work: the instance wraps the Go object,
// and [Self], [As] and the As methods of Value look inside. A class with no Go
// object of its own (a mixin, a subclass of dict) leaves New out. [Func]
// describes signatures, [Slots] the operators, and [TypeBuilder] the rest.
//
// The memory walk reads an object's size and references from its Go type. An object
// that has a slice, a map or a pointer to anything but an object must also have a
// Walk method, which calls [Walker.Fields] and reports what those hold. While such an
// object is alive its run recycles no memory, unless it is also an [Accountable].
//
// An object must also be [Described] and in its package's part of the [Catalog], or else be
// listed as unsavable in the test of package vm.
//
// # Writing a module
//
// A module is a package below vm/internal/modules that exports
//
//	var Module = object.NewModule("boxes", define)
//
// and has a case in modules.Find. Modules and builtin classes are shared by all
// runs, on any goroutine: whatever changes lives in a [State], or is a
// [ModuleBuilder.PerRun] member.
//
// # Errors
//
// An [*Exception] is a Python exception; test for one with [Catch]. Any other
// error is a denial, a limit or a final answer, and is passed on untouched.
// [Nil] means absence and must never reach a script. [Steps] keeps the first error
// of a series of operations.
//
// # The policy
//
// [Thread.GetAttr], [Thread.Call] and their kin apply the policy, and are the
// only way to use a name or a callable that a script supplied. The Trusted and
// Special forms are for dunder names that are constants of ours.
//
// # The meter
//
// Time: a loop whose length a script controls calls Tick, about once for every
// few nanoseconds of work. [Thread.Next], [Thread.Iterate] and calls charge for
// themselves. Go recursion goes through Enter and Leave, as the generic
// operations (calls, repr, comparison, hashing, iteration) already do.
//
// Memory: small constructors charge after the fact and cannot fail. Anything
// whose size a script controls calls Reserve first, or uses what does: [Builder],
// [List.Append], [Dict.Set], the Reserve constructors. Working memory in plain Go
// slices uses Scratch. When the charges pass the limit, Walk finds what is
// really live. That includes what running builtins hold: their arguments, the
// containers and objects they made with the New constructors, and whatever they
// passed to [Thread.Hold]. So gather results in a [List], not in a Go slice, and
// hold a result that you keep across another call. Everything is let go when
// the builtin returns; a long loop that makes garbage uses [Thread.Mark] and
// [Thread.Release].
//
// Growing a short list clears its old items, so read List.Items again after any
// callback, and keep it no longer than the list. Clone the text of a short Str before
// keeping it as a Go string, since it may be part of a larger block.
package object
