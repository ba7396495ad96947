package object

import "github.com/capy/capy/vm/internal/algo/numfmt"

// recentSpec is a short format specifier, parsed. A report uses the same few for every row.
type recentSpec struct {
	// key packs the text and the kind of value, which settles the defaults. It is zero while unused.
	key  uint64
	spec numfmt.Spec
}

// parseSpec is numfmt.ParseSpec for formatting self.
func (t *Thread) parseSpec(text string, self Value, defaultType rune, defaultAlign byte) (numfmt.Spec, error) {
	const maxPacked = 6
	if len(text) > maxPacked || self.p.kind == KindInstance || self.p.kind == KindOther {
		return numfmt.ParseSpec(text, self.TypeName(), defaultType, defaultAlign)
	}
	key := uint64(self.p.kind)<<8 | uint64(len(text))
	for i := range len(text) {
		key |= uint64(text[i]) << (16 + 8*i)
	}
	if t.specs == nil {
		t.specs = new([8]recentSpec)
	}
	recent := &t.specs[key*0x9E3779B97F4A7C15>>61]
	if recent.key != key {
		spec, err := numfmt.ParseSpec(text, self.TypeName(), defaultType, defaultAlign)
		if err != nil {
			return spec, err
		}
		*recent = recentSpec{key, spec}
	}
	return recent.spec, nil
}
