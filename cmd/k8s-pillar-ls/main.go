// Command k8s-pillar-ls is a language server and checker for reclass models that deploy Kubernetes with Salt.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"k8s-pillar-ls/cmd/k8s-pillar-ls/internal/report"
)

// An exitStatus ends a command that has said all there is to say.
type exitStatus int

// The exit statuses besides 0.
const (
	// faultsFound is for findings, a node that does not render, or a migration that is not complete.
	faultsFound exitStatus = 1
	// couldNotRun is for a bad flag, config or path, or nothing to check.
	couldNotRun exitStatus = 2
)

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

func main() { os.Exit(run()) }

func run() (status int) {
	defer func() {
		if cause := recover(); cause != nil {
			fmt.Fprintf(os.Stderr, "k8s-pillar-ls: internal error; please report it with the following: %v\n%s", cause, debug.Stack())
			status = int(couldNotRun)
		}
	}()
	err := rootCommand().ExecuteContext(context.Background())
	if exit, ok := errors.AsType[exitStatus](err); ok || err == nil {
		return int(exit)
	}
	// cobra puts its suggestions on lines of their own.
	message := strings.Join(strings.Fields(err.Error()), " ")
	if dir, err := os.Getwd(); err == nil && len(dir) > 1 {
		message = strings.ReplaceAll(message, dir+string(os.PathSeparator), "")
	}
	fmt.Fprintln(os.Stderr, "k8s-pillar-ls:", report.Clean(message))
	return int(couldNotRun)
}

func rootCommand() *cobra.Command {
	serve := serveCommand()
	root := &cobra.Command{
		Use:   "k8s-pillar-ls",
		Short: "Language server and checker for reclass models that deploy Kubernetes with Salt",
		Long: `Language server and checker for reclass models that deploy Kubernetes with Salt.

Started by an editor, it serves the Language Server Protocol on standard input and output.

Exit status: 0 clean; 1 findings, a node that does not render, or a migration that is not
complete; 2 the command could not do its job.`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
		RunE: func(command *cobra.Command, args []string) error {
			if isTerminal(os.Stdin) && !command.Flags().Changed("stdio") {
				return command.Help()
			}
			return serve.RunE(command, args)
		},
	}
	root.SetVersionTemplate("k8s-pillar-ls {{.Version}}\n")
	root.Flags().AddFlagSet(serve.Flags())
	root.AddCommand(checkCommand(), migrateCommand(), moveCommand(), nodesCommand(), renderCommand(), explainCommand(), queryCommand(),
		compareCommand(), graphCommand(), diffCommand(), formulasCommand(), rulesCommand(), schemaCommand(), versionCommand(), serve)
	return root
}

// holdSignals keeps a signal from ending the process in the midst of a write. The signal ends the context instead.
func holdSignals(ctx context.Context) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
}
