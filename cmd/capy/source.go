package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/capy/capy"
	"github.com/capy/capy/compiler"
	"github.com/capy/capy/internal/stream"
)

// source is the program that a command was given.
type source struct {
	filename, text string
	// fault is the syntax error of a file that is not text in its encoding.
	fault error
	// profile, if set, receives the counts of its run.
	profile *profile
}

// withSource makes command take FILE, - or -c CODE, and then do action.
func (a *app) withSource(command *cobra.Command, action func(context.Context, *capy.Runtime, source) error) *cobra.Command {
	code := command.Flags().StringP("code", "c", "", "take the program from `CODE` instead of a file")
	command.Use += " FILE | - | -c CODE"
	command.Args = func(command *cobra.Command, args []string) error {
		if isInline := command.Flags().Changed("code"); isInline && len(args) > 0 || !isInline && len(args) != 1 {
			return errors.New("give one program: a file, - for stdin, or -c CODE")
		}
		return nil
	}
	command.RunE = func(command *cobra.Command, args []string) error {
		runtime, err := a.newRuntime(1)
		if err != nil {
			return err
		}
		src := source{filename: "<string>", text: *code}
		if len(args) > 0 {
			if src, err = a.readSource(command.Context(), args[0], runtime.Limits()); err != nil {
				return err
			}
		}
		return action(command.Context(), runtime, src)
	}
	return command
}

// open opens a file, or stdin for "-".
func (a *app) open(path string) (io.ReadCloser, error) {
	if path == "-" {
		return io.NopCloser(a.stdin), nil
	}
	return os.Open(path)
}

func (a *app) readSource(ctx context.Context, path string, limits capy.Limits) (source, error) {
	file, err := a.open(path)
	if err != nil {
		return source{}, err
	}
	defer func() { _ = file.Close() }() // it was only read
	src, reader := source{filename: path}, io.Reader(file)
	if path == "-" {
		src.filename, reader = "<stdin>", stream.NewReader(file, stream.Until(ctx))
	}
	if limits.MaxSource > 0 {
		reader = io.LimitReader(reader, max(int64(limits.MaxSource), int64(limits.MaxSource)+1))
	}
	data, err := io.ReadAll(reader)
	if err != nil {
		return src, err
	}
	if limits.MaxSource > 0 && len(data) > limits.MaxSource {
		src.text = string(data) // for the compiler to refuse
		return src, nil
	}
	src.text, err = compiler.Decode(data)
	if e, ok := errors.AsType[*compiler.SyntaxError](err); ok {
		src.fault = &capy.SyntaxError{
			Type: e.Type, Message: e.Message, Filename: src.filename, Line: e.Line, Column: e.Column,
			Traceback: fmt.Sprintf("  File \"%s\", line %d\n%s: %s\n", src.filename, e.Line, e.Type, e.Message),
		}
		return src, nil
	}
	return src, err
}
