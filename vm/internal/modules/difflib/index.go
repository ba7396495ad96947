package difflib

import (
	"math"
	"slices"

	"github.com/capy/capy/vm/internal/object"
)

// absent is the number of an item that the second sequence lacks.
const absent = -1

// index is what is known of the second sequence, whose distinct items are numbered.
// Only its working memory changes once it is built.
type index struct {
	object.Header
	numbers *object.Dict
	items   []int32
	kinds   []kind
	// places has the positions of each item in turn, in ascending order.
	places []int32

	// runs has, for the last two rows of a search, the match that ends at each position.
	runs [2][]run
	row  int64
}

// kind describes one distinct item.
type kind struct {
	first, count int32 // its stretch of places
	// A match never starts from an item that is junk or popular.
	isJunk, isPopular bool
	// used counts the item for the quick ratio that row stands for.
	used int32
	row  int64
}

type run struct {
	row    int64
	length int
}

const kindSize, placeSize = 24, 4 + 2*16

var indexType = object.NewOpaqueType("difflib.index")

func (*index) Type() *object.Type { return indexType }

func (x *index) Walk(w *object.Walker) {
	w.Bytes(4*cap(x.items) + kindSize*len(x.kinds) + placeSize*len(x.places))
	object.Visit(w, x.numbers)
}

// numberEach appends the number of each item of a sequence to a slice that a held object walks.
func numberEach(t *thread, sequence value, numbers *[]int32, number func(item value) (int32, error)) error {
	return t.Iterate(sequence, func(item value) error {
		if n := len(*numbers); n == cap(*numbers) {
			if n > math.MaxInt32/4 {
				return t.TooLarge()
			}
			if err := t.Reserve(4 * (2*n + 16)); err != nil {
				return err
			}
			*numbers = slices.Grow(*numbers, n+16)
		}
		n, err := number(item)
		*numbers = append(*numbers, n)
		return err
	})
}

// newIndex returns a held index. isJunk is None or a predicate.
func newIndex(t *thread, sequence, isJunk value, findsPopular bool) (*index, error) {
	x := &index{numbers: t.NewDict()}
	t.New(x)
	err := numberEach(t, sequence, &x.items, func(item value) (int32, error) {
		number, err := x.numbers.Place(t, item, object.Int(x.numbers.Len()))
		if err != nil {
			return absent, err
		}
		return int32(number.Int64()), nil
	})
	if err == nil {
		err = x.findPlaces(t)
	}
	if err == nil {
		err = x.classify(t, isJunk, findsPopular)
	}
	return x, err
}

func (x *index) findPlaces(t *thread) error {
	n := len(x.items)
	if err := t.Reserve(kindSize*x.numbers.Len() + placeSize*n); err != nil {
		return err
	}
	x.kinds, x.places = make([]kind, x.numbers.Len()), make([]int32, n)
	x.runs = [2][]run{make([]run, n+1), make([]run, n+1)}
	for _, number := range x.items {
		x.kinds[number].count++
	}
	end := int32(0)
	for i := range x.kinds {
		end += x.kinds[i].count
		x.kinds[i].first = end
	}
	for j := n - 1; j >= 0; j-- {
		k := &x.kinds[x.items[j]]
		k.first--
		x.places[k.first] = int32(j)
		if err := t.Tick(2); err != nil {
			return err
		}
	}
	return nil
}

func (x *index) classify(t *thread, isJunk value, findsPopular bool) error {
	const leastForPopular = 200
	hasJunk, err := t.Truth(isJunk)
	if err != nil {
		return err
	}
	for item, number := range x.numbers.All() {
		k := &x.kinds[number.Int64()]
		if hasJunk {
			verdict, err := t.Call(isJunk, item)
			if err == nil {
				k.isJunk, err = t.Truth(verdict)
			}
			if err != nil {
				return err
			}
		}
		k.isPopular = findsPopular && !k.isJunk && len(x.items) >= leastForPopular && int(k.count) > len(x.items)/100+1
		if err := t.Tick(1); err != nil {
			return err
		}
	}
	return nil
}

// placesOf returns where a match may start from an item.
func (x *index) placesOf(number int32) []int32 {
	if number == absent || x.kinds[number].isJunk || x.kinds[number].isPopular {
		return nil
	}
	return x.places[x.kinds[number].first:][:x.kinds[number].count]
}
