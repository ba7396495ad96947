package hostvalue

import (
	"errors"
	"fmt"
	"strings"

	"github.com/capy/capy/vm/internal/journal"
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
func recordAnswer(j *journal.Journal, op *live.Operation, answer *message) {
	if _, isUnsupported := errors.AsType[live.Unsupported](answer.err); isUnsupported || len(op.Changed)+len(op.Returned) > 0 {
		j.Spoil(unrecordable(op))
	}
	j.Entry(journal.Answer, func(c *journal.Coder) {
		kind, name := op.Kind, op.Name
		if c.Texts(&kind, &name, &op.Printed); kind != op.Kind || name != op.Name {
			c.Fail(errors.New("it asked something else of a live object"))
		} else if c.Flag(answer.err != nil) {
			c.Failure(&answer.err)
		} else {
			c.Result(&answer.value, func() (any, error) { return nil, unrecordable(op) })
		}
	})
}
