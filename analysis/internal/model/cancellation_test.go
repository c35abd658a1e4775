package model_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"k8s-pillar-ls/analysis/internal/config"
	"k8s-pillar-ls/analysis/internal/dialect/salt"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/source"
)

// A fuse is a context that ends when it has been asked a number of times.
type fuse struct {
	context.Context
	left atomic.Int64
}

func (f *fuse) Err() error {
	if f.left.Add(-1) < 0 {
		return context.Canceled
	}
	return nil
}

func openQueryingModel(t *testing.T) *model.Model {
	t.Helper()
	root := t.TempDir()
	var copies strings.Builder
	for i := range 1500 {
		fmt.Fprintf(&copies, "  k%d: x${me}\n", i)
	}
	texts := map[string]string{
		filepath.Join(root, "classes", "base.yml"):   "parameters:\n" + copies.String(),
		filepath.Join(root, "classes", "member.yml"): "classes: [base]\nexports: {me: '${me}'}\nparameters: {all: '$[ exports:me ]'}\n",
		filepath.Join(root, "nodes", "a.yml"):        "classes: [member]\nparameters: {me: a}\n",
		filepath.Join(root, "nodes", "b.yml"): "classes: [member]\nparameters:\n  me: b\n" +
			"  reclass: {storage: {node: {c: {name: c, domain: d, classes: [member], parameters: {me: '${k1}'}}}}}\n",
	}
	for path, text := range texts {
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	m, err := model.Open(source.Overlay{FS: source.Disk{}}, model.Location{Root: root}, model.Setup{Dialects: map[config.Kind]model.Dialect{config.Salt: salt.Dialect{}}})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func spellResolved(t *testing.T, m *model.Model) string {
	t.Helper()
	resolution, err := m.Resolve(t.Context(), nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	for _, node := range resolution.All {
		fmt.Fprintln(&text, node.ID, len(node.Pillar.Problems), node.Pillar.Parameters())
	}
	return text.String()
}

func TestCancelledWorkIsNotKept(t *testing.T) {
	want := spellResolved(t, openQueryingModel(t))
	if !strings.Contains(want, "'c.d': 'xb'") {
		t.Fatal("the query does not see the generated node")
	}
	for looks := int64(0); ; looks++ {
		m := openQueryingModel(t)
		ctx := &fuse{Context: t.Context()}
		ctx.left.Store(looks)
		_, err := m.Resolve(ctx, nil, nil)
		if spellResolved(t, m) != want {
			t.Fatalf("the nodes differ after a run that was cancelled at look %d", looks)
		}
		if err == nil {
			return
		}
	}
}
