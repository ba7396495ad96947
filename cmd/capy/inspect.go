package main

import (
	"bufio"
	"context"
	"errors"
	"slices"

	"github.com/capy/capy"
	"github.com/capy/capy/capability"
	"github.com/capy/capy/internal/report"
	"github.com/capy/capy/opcodes"
	"github.com/spf13/cobra"
)

func (a *app) checkCommand() *cobra.Command {
	return a.withSource(&cobra.Command{
		Use:   "check",
		Short: "List what the policy would refuse, without running",
		Long: `List all that the source shows the policy would refuse, and each import of a
module that capy lacks, without running it.
A name that is computed while the program runs is only refused then.`,
		Example: `  capy check script.py
  capy check --policy smolagents -c 'import json; [].__len__()'`,
	}, a.check)
}

func (a *app) check(ctx context.Context, runtime *capy.Runtime, src source) error {
	if src.fault != nil {
		return a.fail(src.fault)
	}
	denials, err := capy.Check(ctx, runtime, src.filename, src.text)
	if err != nil || len(denials) == 0 {
		return a.fail(err)
	}
	out := bufio.NewWriter(a.stdout)
	for _, denial := range denials {
		_, _ = out.WriteString(report.Printable(report.DenialText(src.filename+":", denial))) // Flush reports
	}
	if err := out.Flush(); err != nil {
		return err
	}
	if !slices.ContainsFunc(denials, func(d *capy.Denial) bool { return d.Kind != capability.AbsentModule }) {
		return exitUnsupported
	}
	return exitDenied
}

func (a *app) disCommand() *cobra.Command {
	return a.withSource(&cobra.Command{
		Use:   "dis",
		Short: "Show a program's bytecode",
		Example: `  capy dis script.py
  capy dis -c 'x.upper()'`,
	}, a.disassemble)
}

func (a *app) disassemble(ctx context.Context, runtime *capy.Runtime, src source) error {
	if src.fault != nil {
		return a.fail(src.fault)
	}
	program, err := runtime.Compile(ctx, src.filename, src.text)
	if err != nil {
		return a.fail(err)
	}
	out := bufio.NewWriter(a.stdout)
	return errors.Join(opcodes.Disassemble(out, program.Bytecode()), out.Flush())
}
