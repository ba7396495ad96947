package files

import (
	"cmp"
	"io"
	"strings"

	"github.com/capy/capy/vm/internal/object"
)

// defineStreams adds what descriptors 0, 1 and 2 need. They are the host's streams, whatever is in sys.stdout.
func defineStreams(b *object.ModuleBuilder) {
	b.Function("read_input", "size, /", func(t *thread, _ value, a []value) (value, error) {
		size, err := t.ToInt(a[0])
		if err != nil {
			return object.Nil, err
		}
		return readInput(t, size)
	})
	b.Function("input_size", "", inputSize)
	b.Function("write_output", "data, is_error, /", func(t *thread, _ value, a []value) (value, error) {
		data, err := t.ToBuffer(a[0])
		if err != nil {
			return object.Nil, err
		}
		stream := t.Host.Stdout
		if a[1] == object.True {
			stream = t.Host.Stderr
		}
		return object.Int(len(data)), t.WriteHost(stream, data)
	})
}

// inputSize returns how much input is left, which contest programs ask before they read it in one call.
// An input of unknown length is read to its end to find out, and is then served from memory.
func inputSize(t *thread, _ value, _ []value) (value, error) {
	if sized, ok := t.Host.Stdin.(interface{ Len() int }); ok {
		return object.Int(sized.Len() + t.HostStdin().Buffered()), nil
	}
	rest, err := readInput(t, -1)
	if err != nil {
		return object.Nil, err
	}
	data, _ := rest.AsBuffer()
	Of(t).input = rest
	t.SetStdin(strings.NewReader(data))
	return object.Int(len(data)), nil
}

// readInput reads until it has size bytes or the input ends, since a script that asks for a file's size expects all of it.
func readInput(t *thread, size int) (value, error) {
	input, data := t.HostStdin(), t.NewBuilder()
	for size < 0 || data.Len() < size {
		if _, err := input.Peek(1); err == io.EOF {
			break
		} else if err != nil {
			return object.Nil, cmp.Or(t.Aborted(), raise(t, errIO))
		}
		count := input.Buffered()
		if size >= 0 {
			count = min(count, size-data.Len())
		}
		part, _ := input.Peek(count) // it is buffered, so neither call can fail
		data.AddBytes(part)
		_, _ = input.Discard(count)
		if err := cmp.Or(data.Err(), t.Tick(8+count/8)); err != nil {
			return object.Nil, err
		}
	}
	return data.Bytes()
}
