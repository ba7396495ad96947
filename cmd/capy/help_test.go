package main

import "testing"

func TestEveryCommandHasExamples(t *testing.T) {
	root := (&app{}).rootCommand()
	for _, command := range append(root.Commands(), root) {
		if command.Example == "" {
			t.Errorf("%s has no example", command.CommandPath())
		}
	}
}

func TestCompletion(t *testing.T) {
	for _, shell := range []string{"bash", "zsh", "fish", "powershell"} {
		_, script, _ := execute(t, "", "completion", shell)
		wantParts(t, script, shell+" completion")
	}
	_, choices, _ := execute(t, "", "__complete", "run", "--policy", "s")
	wantParts(t, choices, "smolagents\n")
}

func TestPromptNeedsATerminal(t *testing.T) {
	_, _, stderr := execute(t, "print(1)")
	wantParts(t, stderr, "capy run -")
	_, _, stderr = execute(t, "", "rnu")
	wantParts(t, stderr, `unknown command "rnu"`)
}
