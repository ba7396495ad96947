package capy_test

import (
	"testing"

	"github.com/capy/capy"
)

// The list takes two thirds of the limit, so it would not fit if it were unpacked.
func TestReadingLeavesAListPacked(t *testing.T) {
	const prelude = "import bisect, collections, heapq, itertools, json, math, operator, random\na = [0] * 175_000\n"
	tight := runtimeWithFlags(t, []string{"--max-memory=2MiB", "--allow-import=*"})
	for _, read := range []string{
		"a[:10], a[::-5000], a[True], a[slice(3)], operator.getitem(a, 5), operator.itemgetter(1, 2)(a)",
		"sum(a), min(a), max(a, key=abs), any(a), all(a), math.fsum(a), math.prod(a)",
		"a.count(0), a.count(0.5), a.index(0), 1 in a, 'x' in a, operator.countOf(a, 1)",
		"a == a, a < [1], [0] == a, [a] == [a[:9]], sorted([a, [1]] * 200)[0][0]",
		"len(repr(a)) > 0", "len(json.dumps(a, separators=',:'))",
		"sum(reversed(a)), max(enumerate(a)), min(zip(a, a)), sum(map(abs, a)), sum(itertools.accumulate(a))",
		"bisect.bisect(a, 0), heapq.nsmallest(2, a), random.choice(a), random.sample(a, 2), random.choices(a)",
		"set(a), dict.fromkeys(a), collections.Counter(a), collections.deque(a, 1), len(bytes(a)), len(bytearray(a))",
		"match a:\n case [x, *_, y]: pass",
		"try: x, y = a\nexcept ValueError: pass",
		"try: ''.join(a)\nexcept TypeError: pass",
		"try: a[len(a)]\nexcept IndexError: pass",
		"a",
	} {
		if _, err := tight.RunSource(t.Context(), prelude+read, capy.Options{Value: capy.JSONValue}); err != nil {
			t.Errorf("%s: %v", read, err)
		}
	}
	// Here two fit, if both are packed.
	for _, copied := range []string{"a[:]", "a[::-1]", "a.copy()", "list(a)", "a + [1]", "a * 1", "copy.copy(a)", "copy.deepcopy(a)", "a[:]; del b; x, *b = a"} {
		if _, err := tight.RunSource(t.Context(), "import copy\na = [0] * 110_000\nb = "+copied+"\na == b", capy.Options{}); err != nil {
			t.Errorf("%s: %v", copied, err)
		}
	}
}
