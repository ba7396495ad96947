package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/capy/capy"
)

// addCompletion adds the command that writes completion scripts, and tells it the values of flags.
func addCompletion(root *cobra.Command) {
	root.AddCommand(&cobra.Command{
		Use:   "completion bash|zsh|fish|powershell",
		Short: "Write a shell's completion script",
		Long: `Write a shell's completion script. bash needs the bash-completion package. For zsh,
put "fpath+=(~/.zfunc); autoload -U compinit; compinit" in ~/.zshrc.`,
		Example: `  source <(capy completion bash)
  mkdir -p ~/.zfunc && capy completion zsh > ~/.zfunc/_capy
  mkdir -p ~/.config/fish/completions && capy completion fish > ~/.config/fish/completions/capy.fish
  capy completion powershell | Out-String | Invoke-Expression`,
		ValidArgs: []string{"bash", "zsh", "fish", "powershell"},
		Args:      cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs),
		RunE: func(command *cobra.Command, args []string) error {
			switch out := command.OutOrStdout(); args[0] {
			case "bash":
				return root.GenBashCompletionV2(out, true)
			case "zsh":
				return root.GenZshCompletion(out)
			case "fish":
				return root.GenFishCompletion(out, true)
			default:
				return root.GenPowerShellCompletionWithDesc(out)
			}
		},
	})
	// These fail only for a flag that does not exist.
	_ = root.RegisterFlagCompletionFunc("policy", completePolicy)
	_ = root.RegisterFlagCompletionFunc("allow-import", func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		return append(capy.DefaultRules().Imports, "sys"), cobra.ShellCompDirectiveNoFileComp
	})
	withheld := []string{"eval", "exec", "compile", "globals", "locals", "open", "__import__"}
	_ = root.RegisterFlagCompletionFunc("allow-builtin", cobra.FixedCompletions(withheld, cobra.ShellCompDirectiveNoFileComp))
}

// completePolicy offers the presets, and files once neither matches.
func completePolicy(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	presets := slices.DeleteFunc([]string{"default", "grading", "smolagents"}, func(name string) bool { return !strings.HasPrefix(name, typed) })
	return presets, cobra.ShellCompDirectiveDefault
}
