package enum

import (
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/capy/capy/vm/internal/algo/checked"
	"github.com/capy/capy/vm/internal/object"
)

// The values of EnumCheck.
const (
	continuous   = "no skipped integer values"
	namedFlags   = "multi-flag aliases may not contain unnamed flags"
	uniqueValues = "one name per value"
)

func defineChecks(b *object.ModuleBuilder) {
	b.Function("unique", "def enumeration", func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		if !a[0].Is(metaType) {
			return object.Nil, t.NoAttribute(a[0], object.Intern("__members__"))
		}
		return a[0], checkUnique(t, a[0].AsType(), "duplicate values")
	})
	b.Function("verify", "def *checks", func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		return newVerifier(t, t.NewTuple(a...).ExactTuple()), nil
	})
	b.Function("show_flag_values", "def value", showFlagValues)
	b.Function("bin", "def num, max_bits=", func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		n, err := t.Index(a[0])
		width := 0
		if err == nil && !a[1].IsAbsent() {
			width, err = t.ToInt(a[1])
		}
		if err == nil {
			width = max(width, n.AsBigInt().BitLen())
			err = t.Scratch(checked.Size(width, binaryCopies))
		}
		if err != nil {
			return object.Nil, err
		}
		return t.Sprintf("%s", binary(n.AsBigInt(), width))
	})
}

func verify(t *object.Thread, target object.Value, checks []object.Value) (err error) {
	if !target.Is(metaType) {
		return t.TypeErrorf("the 'verify' decorator only works with Enum and Flag")
	}
	for _, check := range checks {
		switch class, name := target.AsType(), check.AsStr(); {
		case err != nil || name == nil:
		case name.String() == uniqueValues:
			err = checkUnique(t, class, "aliases")
		case name.String() == continuous:
			err = checkContinuous(t, class)
		case name.String() == namedFlags:
			err = checkNamedFlags(t, class)
		}
	}
	return err
}

func checkUnique(t *object.Thread, class *object.Type, what string) error {
	text := t.NewBuilder()
	for name, member := range rosterOf(t, class).byName.All() {
		alias, own := name.AsStr(), nameOf(member).AsStr()
		if alias != nil && own != nil && !alias.Equal(own) {
			text.Add(", " + alias.String() + " -> " + own.String())
		}
		if err := t.Tick(2); err != nil {
			return err
		}
	}
	if text.Len() == 0 {
		return text.Err()
	}
	return t.Raisef(object.ValueError, "%s found in %r: %s", what, class.Value(), text.View()[2:])
}

func checkContinuous(t *object.Thread, class *object.Type) error {
	const longestMessage = 256
	members, err := rosterOf(t, class).members(t)
	if err != nil {
		return err
	}
	kind, show := "enum", func(step int64) string { return strconv.FormatInt(step, 10) }
	isFlag := class.IsSubtype(flagType)
	if isFlag {
		kind, show = "flag", func(step int64) string { return t.Describe(t.NewBigInt(new(big.Int).Lsh(big.NewInt(1), uint(step)))) }
	}
	steps := make([]int64, len(members.Items))
	for i, member := range members.Items {
		if isFlag {
			steps[i] = int64(max(bitsOf(member).BitLen()-1, 0))
		} else if n, err := t.ToInt(member.OwnAttr(nameValue).Or(object.None)); err == nil {
			steps[i] = int64(n)
		} else {
			return err
		}
	}
	slices.Sort(steps)
	var gaps []string
	for i := 1; i < len(steps); i++ {
		for step := steps[i-1] + 1; step < steps[i] && len(gaps) < longestMessage; step++ {
			gaps = append(gaps, show(step))
		}
	}
	if gaps == nil {
		return t.Tick(16 * len(steps))
	}
	message := []rune(fmt.Sprintf("invalid %s '%s': missing values %s", kind, class.Name(), strings.Join(gaps, ", ")))
	return t.ValueErrorf("%s", string(message[:min(len(message), longestMessage)]))
}

func checkNamedFlags(t *object.Thread, class *object.Type) error {
	r := rosterOf(t, class)
	var aliases []string
	unnamed := new(big.Int)
	for name, member := range r.byName.All() {
		if bits := bitsOf(member); name.AsStr() != nil && bits.Sign() > 0 && !covers(t, &r.singles, bits) {
			aliases = append(aliases, name.AsStr().String())
			unnamed.Or(unnamed, bits)
		}
	}
	if aliases == nil {
		return nil
	}
	who, what := "alias "+aliases[0]+" is", "value"
	if last := len(aliases) - 1; last > 0 {
		who = "aliases " + strings.Join(aliases[:last], ", ") + " and " + aliases[last] + " are"
	}
	if unnamed.AndNot(unnamed, &r.singles); int(unnamed.TrailingZeroBits()) != unnamed.BitLen()-1 {
		what = "combined values of"
	}
	return t.Raisef(object.ValueError, "invalid Flag '%s': %s missing %s 0x%s [use enum.show_flag_values(value) for details]",
		class.Name(), who, what, unnamed.Text(16))
}

func showFlagValues(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
	n, err := t.Index(a[0].OwnAttr(nameValue).Or(a[0]))
	if err != nil {
		return object.Nil, err
	}
	bits, values := t.Hold(n).AsBigInt(), t.NewList()
	if bits.Sign() < 0 {
		return object.Nil, t.Raisef(object.ValueError, "%r is not a positive integer", a[0])
	}
	for i := 0; i < bits.BitLen() && err == nil; i++ {
		if err = t.Tick(1); err == nil && bits.Bit(i) == 1 {
			var value object.Value
			if value, err = t.Binary(object.OpLShift, object.Int(1), object.Int(i)); err == nil {
				err = values.Append(t, value)
			}
		}
	}
	return values.Value(), err
}

const verifier = "enum.verify"

func newVerifier(t *object.Thread, checks *object.Tuple) object.Value {
	return object.Remade(verifier, t.NewFunction("verify", "def enumeration", func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		return a[0], verify(t, a[0], checks.Items())
	}, checks.Value()))
}
