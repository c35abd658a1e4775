package revision

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"

	"k8s-pillar-ls/analysis/internal/source"
)

// A repository runs git's plumbing in one checkout. It only reads: it never fetches, writes or runs a hook.
// No command may compare the working tree with anything, since git would run filter programs for that.
type repository struct {
	dir string

	mutex   sync.Mutex
	batch   *exec.Cmd
	request io.WriteCloser
	reply   *bufio.Reader
}

func (r *repository) command(args ...string) *exec.Cmd {
	command := exec.Command("git", append([]string{"-c", "core.fsmonitor=false", "-c", "protocol.allow=never"}, args...)...)
	command.Dir = r.dir
	// A git hook sets these for its own repository, and they would mislead the commands for a submodule.
	command.Env = slices.DeleteFunc(os.Environ(), func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		return name == "GIT_DIR" || name == "GIT_WORK_TREE" || name == "GIT_INDEX_FILE"
	})
	command.Env = append(command.Env, "GIT_NO_LAZY_FETCH=1", "GIT_OPTIONAL_LOCKS=0", "GIT_ALLOW_PROTOCOL=")
	return command
}

func (r *repository) run(args ...string) (string, error) {
	output, err := r.command(args...).Output()
	if failure, ok := errors.AsType[*exec.ExitError](err); ok {
		reason, _, _ := bytes.Cut(bytes.TrimSpace(failure.Stderr), []byte("\n"))
		return "", errors.New(strings.TrimPrefix(string(reason), "fatal: "))
	}
	return string(output), err
}

func (r *repository) list(args ...string) ([]string, error) {
	output, err := r.run(args...)
	return strings.FieldsFunc(output, func(r rune) bool { return r == 0 }), err
}

// startingPoint returns the commit that a revision names or, unless exact is set, the last that it shares with the working tree.
func (r *repository) startingPoint(revision string, exact bool) (commit string, isMergeBase bool, err error) {
	named, err := r.run("rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}")
	if err != nil {
		return "", false, fmt.Errorf("git has no revision %q here", revision)
	}
	named = strings.TrimSpace(named)
	if exact {
		return named, false, nil
	}
	args := []string{"merge-base", named, "HEAD"}
	// In the midst of a merge the working tree holds both sides.
	if _, err := r.run("rev-parse", "--verify", "--quiet", "MERGE_HEAD"); err == nil {
		args = append(args, "MERGE_HEAD")
	}
	base, err := r.run(args...)
	if err != nil {
		return "", false, fmt.Errorf("%s and HEAD have no commit in common here; fetch more history, or compare with that very commit with --exact", revision)
	}
	base = strings.TrimSpace(base)
	return base, base != named, nil
}

// blob returns the content of an object.
func (r *repository) blob(id string) (string, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.batch == nil {
		batch := r.command("cat-file", "--batch")
		request, inErr := batch.StdinPipe()
		reply, outErr := batch.StdoutPipe()
		if err := errors.Join(inErr, outErr, batch.Start()); err != nil {
			return "", err
		}
		r.batch, r.request, r.reply = batch, request, bufio.NewReader(reply)
	}
	if _, err := fmt.Fprintln(r.request, id); err != nil {
		return "", err
	}
	header, _ := r.reply.ReadString('\n')
	var size int
	if _, err := fmt.Sscanf(header, id+" blob %d", &size); err != nil {
		return "", fmt.Errorf("git does not have object %s here; fetch it first", id)
	}
	if size > source.MaxFileSize {
		_, err := r.reply.Discard(size + 1)
		return "", errors.Join(source.ErrTooLarge, err)
	}
	content := make([]byte, size+1)
	_, err := io.ReadFull(r.reply, content)
	return string(content[:size]), err
}

func (r *repository) close() {
	if r.batch != nil {
		_, _ = r.request.Close(), r.batch.Wait() // it has given all that was asked
	}
}
