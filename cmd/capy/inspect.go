package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"

	"github.com/capy/capy"
	"github.com/capy/capy/internal/report"
	"github.com/capy/capy/opcodes"
	"github.com/spf13/cobra"
)

func (a *app) checkCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "check",
		Short: "List what the policy would refuse, without running",
		Long: `List all that the source shows the policy would refuse, each import of a module
that capy lacks, and each call that does not fit a tool of --tools, without running it.
A name that is computed while the program runs is only refused then.`,
		Example: `  capy check script.py
  capy check --policy smolagents -c 'import json; [].__len__()'
  capy check --tools servers.json --json script.py`,
	}
	asJSON := command.Flags().Bool("json", false, "write one object with the status and the findings")
	return a.withTools(a.withSource(command, func(ctx context.Context, runtime *capy.Runtime, src source) error {
		return a.check(ctx, runtime, src, *asJSON)
	}))
}

func (a *app) check(ctx context.Context, runtime *capy.Runtime, src source, asJSON bool) error {
	var findings []*capy.Denial
	fault := src.fault
	if fault == nil {
		findings, fault = capy.Check(ctx, runtime, src.filename, src.text)
	}
	out, failure := bufio.NewWriter(a.stdout), report.Describe(fault)
	switch {
	case asJSON:
		_, _ = out.Write(append(report.AppendCheck(nil, findings, failure), '\n')) // Flush reports
	case fault != nil:
		return a.fail(fault)
	default:
		for _, finding := range findings {
			_, _ = out.WriteString(report.Printable(report.DenialText(src.filename+":", finding))) // Flush reports
		}
	}
	return cmp.Or(out.Flush(), exitFor(&report.Failure{Status: report.CheckStatus(findings, failure)}))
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
