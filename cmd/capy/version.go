package main

import (
	"fmt"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// releaseVersion is set by the linker, for a release or a wheel.
var releaseVersion string

// version is otherwise the module's, which go build takes from the tag or the commit.
func version() string {
	if releaseVersion != "" {
		return releaseVersion
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

// addVersion adds --version. cobra's own needs a template for this wording, and
// linking text/template keeps every exported method, which slows each start.
func addVersion(root *cobra.Command) {
	wanted := root.Flags().BoolP("version", "v", false, "version for capy")
	action := root.RunE
	root.RunE = func(command *cobra.Command, args []string) error {
		if !*wanted {
			return action(command, args)
		}
		_, err := fmt.Fprintln(command.OutOrStdout(), "capy", version())
		return err
	}
}
