package repl

import (
	"context"
	"io"
	"os"
	"sync"

	"golang.org/x/term"

	"github.com/capy/capy/internal/stream"
)

// Terminal is a keyboard and a screen.
type Terminal interface {
	io.ReadWriter
	// MakeRaw passes keys on as they are typed, until restore is called.
	MakeRaw() (restore func(), err error)
	Size() (width, height int, err error)
}

// Console is a real Terminal.
type Console struct{ In, Out *os.File }

func (c Console) Read(p []byte) (int, error)  { return c.In.Read(p) }
func (c Console) Write(p []byte) (int, error) { return c.Out.Write(p) }

// Size returns the columns and rows.
func (c Console) Size() (width, height int, err error) { return term.GetSize(int(c.Out.Fd())) }

// MakeRaw turns off echo and line buffering.
func (c Console) MakeRaw() (restore func(), err error) {
	obeyEscapes(c.Out)
	state, err := term.MakeRaw(int(c.In.Fd()))
	return func() { _ = term.Restore(int(c.In.Fd()), state) }, err
}

// keyboard is shared by the editor and by input(). An interrupted read leaves
// what is typed next to whoever reads next.
type keyboard struct {
	mu     sync.Mutex
	reader *stream.Reader
	// ctx is that of the read in progress.
	ctx context.Context
}

func newKeyboard(source io.Reader) *keyboard {
	k := &keyboard{}
	k.reader = stream.NewReader(source, func(done <-chan struct{}) error { return stream.Until(k.ctx)(done) })
	return k
}

// until returns a reader that gives up when ctx ends.
func (k *keyboard) until(ctx context.Context) io.Reader { return keyboardUse{k, ctx} }

type keyboardUse struct {
	keyboard *keyboard
	ctx      context.Context
}

func (u keyboardUse) Read(p []byte) (int, error) {
	u.keyboard.mu.Lock()
	defer u.keyboard.mu.Unlock()
	if err := u.ctx.Err(); err != nil {
		return 0, err
	}
	u.keyboard.ctx = u.ctx
	return u.keyboard.reader.Read(p)
}
