package job

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/capy/capy/capability"
)

func TestComparerAgreesWithTrimming(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	text := func() string {
		b := make([]byte, random.IntN(7))
		for i := range b {
			b[i] = "a \t\n"[random.IntN(4)]
		}
		return string(b)
	}
	trim := func(text string) string {
		lines := strings.Split(text, "\n")
		for i := range lines {
			lines[i] = strings.TrimRight(lines[i], blanks)
		}
		return strings.TrimRight(strings.Join(lines, "\n"), "\n")
	}
	for i := range 50_000 {
		want, first, second, isExact := text(), text(), text(), i%4 == 0
		c := newComparer(&want, isExact)
		_, _ = c.WriteString(first)
		_, _ = c.Write([]byte(second))
		if got := first + second; c.matches() != (got == want || !isExact && trim(got) == trim(want)) || !c.matches() && c.difference() == "" {
			t.Fatalf("%q against %q, exact %v: %v", got, want, isExact, c.matches())
		}
	}
}

func TestLoweredPolicyAllowsWhatBothDo(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	some := func(names string) (picked []string) {
		for name := range strings.FieldsSeq(names) {
			if random.IntN(4) == 0 {
				picked = append(picked, name)
			}
		}
		return picked
	}
	policy := func() *capability.Policy {
		return capability.NewPolicy(capability.Rules{
			Imports: some("* a a.* a.b a.c a.b.* a.b.c d"), DunderMethods: some("* __a__ __b__"), DunderAttributes: some("* __a__ __b__"),
			AllowBuiltins: some("* eval exec len"), DenyBuiltins: some("* eval len abs"),
		})
	}
	for range 1000 {
		a, b := policy(), policy()
		both := lowerPolicy(a, b)
		for name := range strings.FieldsSeq("a a.b a.c a.x a.b.c a.b.x d x __a__ __b__ __x__ eval exec open len abs min") {
			for i, allows := range []func(*capability.Policy, string) bool{
				(*capability.Policy).AllowsImport, (*capability.Policy).AllowsCall, (*capability.Policy).AllowsAttribute, (*capability.Policy).AllowsBuiltin,
			} {
				if allows(both, name) != (allows(a, name) && allows(b, name)) {
					t.Fatalf("question %d about %s:\n%+v\n%+v\n%+v", i, name, a.Rules(), b.Rules(), both.Rules())
				}
			}
		}
	}
}
