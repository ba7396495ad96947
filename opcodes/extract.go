package opcodes

import "slices"

// Extract returns the part of p that some of its codes need: those codes in order from index 1, the ones that they
// make functions of, and the constants, names and signatures that they use. The top-level code is one that only
// raises, unless keepsTop is set. origins has the index in p of each constant. p must have been verified.
func (p *Program) Extract(codes []int, keepsTop bool) (part *Program, origins []int) {
	part = &Program{Filename: p.Filename, Source: p.Source}
	var kept, consts, names, signatures renumbering
	for _, index := range append([]int{0}, codes...) {
		kept.of(index)
	}
	var constant func(index int) int
	constant = func(index int) int {
		if _, isKept := consts.places[index]; !isKept {
			c := p.Consts[index]
			c.Items = slices.Clone(c.Items)
			for i, item := range c.Items {
				c.Items[i] = int32(constant(int(item)))
			}
			part.Consts = append(part.Consts, c)
		}
		return consts.of(index)
	}
	for at := 0; at < len(kept.origins); at++ {
		c := p.Codes[kept.origins[at]]
		if at == 0 && !keepsTop {
			c = Code{Name: c.Name, QualifiedName: c.QualifiedName, Instructions: []Instruction{Make(Raise, 0)}}
		}
		c.Instructions = slices.Clone(c.Instructions)
		for i, in := range c.Instructions {
			arg := in.Arg()
			switch table[in.Op()].operand {
			case constIndex:
				arg = constant(arg)
			case nameIndex:
				arg = names.of(arg)
			case importOperand:
				arg = names.of(arg>>2)<<2 | arg&3
			case codeIndex:
				arg = kept.of(arg)
			case signatureIndex:
				arg = signatures.of(arg)
			case keywordCallOperand:
				arg = signatures.of(arg>>1)<<1 | arg&CallMethod
			}
			c.Instructions[i] = Make(in.Op(), arg)
		}
		part.Codes = append(part.Codes, c)
	}
	for _, index := range signatures.origins {
		signature := Signature{Positional: p.Signatures[index].Positional}
		for _, name := range p.Signatures[index].Keywords {
			signature.Keywords = append(signature.Keywords, int32(names.of(int(name))))
		}
		part.Signatures = append(part.Signatures, signature)
	}
	for _, index := range names.origins {
		part.Names = append(part.Names, p.Names[index])
	}
	return part, consts.origins
}

// renumbering gives the entries of a table new indexes, in the order in which they are asked for.
type renumbering struct {
	places  map[int]int
	origins []int
}

func (r *renumbering) of(index int) int {
	place, isKept := r.places[index]
	if !isKept {
		if r.places == nil {
			r.places = map[int]int{}
		}
		place, r.places[index], r.origins = len(r.origins), len(r.origins), append(r.origins, index)
	}
	return place
}
