package vm

import (
	"io"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/vm/internal/algo/capture"
)

// output captures one of a step's streams.
type output struct {
	session *session
	buffer  capture.Buffer
}

// unless returns the host's writer if there is one, and otherwise o.
func (o *output) unless(writer io.Writer) io.Writer {
	if writer != nil {
		return writer
	}
	return o
}

func (o *output) Write(p []byte) (int, error) { return o.WriteString(string(p)) }

func (o *output) WriteString(text string) (int, error) {
	limits := &o.session.runtime.limits
	if limits.MaxOutput == 0 && limits.MaxMemory > 0 && int64(o.buffer.Size()+len(text)) > limits.MaxMemory {
		return 0, o.session.machine.Exceed(capability.Memory)
	}
	if o.buffer.Size() == 0 {
		o.buffer.Reset(limits.MaxOutput)
	}
	o.buffer.Add(text)
	return len(text), nil
}

// take returns what was captured and forgets it. It sets truncated if any was cut.
func (o *output) take(truncated *bool) string {
	if o.buffer.Size() == 0 {
		return ""
	}
	text, cut := o.buffer.Text()
	o.buffer.Reset(0)
	*truncated = *truncated || cut
	return text
}
