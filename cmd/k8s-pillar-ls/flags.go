package main

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"k8s-pillar-ls/cmd/k8s-pillar-ls/internal/report"
)

// A choice is a flag that takes one of a few words.
type choice struct {
	value   string
	options []string
}

func addChoice(command *cobra.Command, name, value string, options []string, usage string) *choice {
	c := &choice{value, options}
	command.Flags().Var(c, name, usage)
	cobra.CheckErr(command.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(options, cobra.ShellCompDirectiveNoFileComp)))
	return c
}

func (c *choice) String() string { return c.value }
func (c *choice) Type() string   { return strings.Join(c.options, "|") }

func (c *choice) Set(value string) error {
	if !slices.Contains(c.options, value) {
		return fmt.Errorf("choose from %s", strings.Join(c.options, ", "))
	}
	c.value = value
	return nil
}

func namesOf[T any](formats map[string]T) []string { return slices.Sorted(maps.Keys(formats)) }

// output holds the flags of a command that prints results.
type output struct{ format, colour *choice }

func addOutput(command *cobra.Command, defaultFormat string, formats ...string) output {
	return output{
		format: addChoice(command, "format", defaultFormat, formats, "output format"),
		colour: addChoice(command, "color", "auto", []string{"auto", "always", "never"}, "use colour; auto does at a terminal, unless NO_COLOR is set"),
	}
}

func (o output) isJSON() bool { return o.format.value == "json" }

func (o output) printer(file *os.File) *report.Printer {
	dir, _ := os.Getwd() // without it, paths are shown whole
	automatic := isTerminal(file) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	return report.NewPrinter(file, dir, o.colour.value == "always" || o.colour.value == "auto" && automatic && o.format.value == "text")
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// finish flushes a printer and turns a verdict into the command's result.
func finish(out *report.Printer, hasFaults bool) error {
	if err := out.Flush(); err != nil || !hasFaults {
		return err
	}
	return faultsFound
}
