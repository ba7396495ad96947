package hostvalue

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/capy/capy/internal/bridge"
	"github.com/capy/capy/vm/internal/journal"
	"github.com/capy/capy/vm/internal/object"
	"github.com/capy/capy/vm/live"
)

// questions are the operations that only look at an object, and so are all that a journal records. A codec
// may have stored the object as it was before any other, so a replay could neither repeat that nor leave it out.
const questions = " __str__ __repr__ __format__ __bool__ __len__ __hash__ __contains__ __eq__ __ne__ __lt__ __le__ __gt__ __ge__ " +
	live.GetAttr + " " + live.Bind + " " + live.Import + " " + live.IsSubclass + " " + live.Copy + " "

func unrecordable(op *live.Operation) error {
	return fmt.Errorf("it has used a live object of the host's (%s), which can be neither repeated nor left out", strings.TrimSpace(op.Kind+" "+op.Name))
}

// recordAnswer writes the host's answer to a question in the journal, or in a replay takes it from there.
func recordAnswer(t *object.Thread, op *live.Operation, answer *message) {
	j := t.Host.Journal
	if _, isUnsupported := errors.AsType[live.Unsupported](answer.err); isUnsupported || len(op.Changed)+len(op.Returned) > 0 {
		j.Spoil(unrecordable(op))
	}
	j.Entry(journal.Answer, func(c *journal.Coder) {
		kind, name := op.Kind, op.Name
		if c.Texts(&kind, &name, &op.Printed); kind != op.Kind || name != op.Name {
			c.Fail(errors.New("it asked something else of a live object"))
		} else {
			DescribeOutcome(t, c, &answer.value, &answer.err)
		}
	})
}

// DescribeOutcome describes what the host has returned. Writing may put a copy in its place. That is then the
// one to import, since a replay will get that, and an iterator gives its items only once.
func DescribeOutcome(t *object.Thread, c *journal.Coder, value *any, failure *error) {
	describe := func() {
		if c.Flag(*failure != nil) {
			c.Failure(failure)
		} else {
			c.Value(value)
		}
	}
	if c.Try(describe) {
		return
	}
	g := generalizer{in: importer{t: t, fields: bridge.FieldCache{}}, room: c.MaxSize()}
	if described, ok := errors.AsType[*live.Error](*failure); ok {
		*failure = g.exception(*described)
	} else {
		*value = g.value(*value)
	}
	if e, ok := g.err.(*object.Exception); ok {
		*failure = t.Host.Kit.Error(&bridge.Fault{Kind: bridge.Exception, Type: e.Type().Name(), Message: t.Message(e)})
	} else {
		c.Fail(cmp.Or(g.err, g.unfit))
	}
	describe()
}

// DescribeAsJournal gives an image the bytes of what describe passes to its coder.
func DescribeAsJournal(s *object.Snapshot, describe func(*journal.Coder)) {
	terms := &journal.Terms{Kit: s.T.Host.Kit, Codec: s.T.Host.Codec, Context: s.T.Context(), MaxSize: math.MaxInt32}
	c := journal.NewWriter(terms, nil)
	if !s.IsRestoring() {
		describe(c)
	}
	data := c.Data()
	if s.Bytes(&data); s.IsRestoring() {
		c = journal.NewReader(terms, data)
		describe(c)
	}
	if c.Err() != nil {
		s.RefuseFor(c.Err())
	}
}
