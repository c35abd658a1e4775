package analysis

import (
	"context"
	"errors"
	"fmt"

	"k8s-pillar-ls/analysis/internal/kubernetes"
	"k8s-pillar-ls/analysis/internal/kubernetes/migrate"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/source"
)

type (
	// A Layout is one way to write a network section.
	Layout = kubernetes.Layout
	// A Migration moves network sections to a layout. It is proved to change no node.
	Migration = migrate.Migration
	// A Remark is a note of a migration on one place.
	Remark = migrate.Remark
)

// The layouts that a migration can lead to.
const (
	CNIsLayout    = kubernetes.CNIs
	EnabledLayout = kubernetes.Enabled
)

// Migrate plans the migration of a whole model. With "" for the layout, the model must say which.
func (s *Snapshot) Migrate(ctx context.Context, to Layout) (*Migration, error) {
	return s.migrate(ctx, to, func(string) bool { return true })
}

func (s *Snapshot) migrate(ctx context.Context, to Layout, wants func(path string) bool) (*Migration, error) {
	result, err := s.check(ctx, nil)
	if err != nil {
		return nil, err
	}
	request := migrate.Request{To: to, Wants: func(path string) bool { return wants(path) && !result.Config.Excludes(path) }}
	return migrate.Run(ctx, result, request)
}

// Migrate plans a migration for each model of the scope.
func (s *Scope) Migrate(ctx context.Context, to Layout) ([]*Migration, error) {
	var migrations []*Migration
	var models []*model.Model
	for _, snapshot := range s.snapshots {
		migration, err := snapshot.migrate(ctx, to, func(path string) bool { return s.holds(snapshot.model, path) })
		if errors.As(err, new(*migrate.UndecidedError)) {
			return nil, fmt.Errorf("%w. Choose with --to enabled or --to cnis, or set layout in %s", err, ConfigName)
		}
		if err != nil {
			return nil, err
		}
		migrations, models = append(migrations, migration), append(models, snapshot.model)
	}
	// The scope may reach beyond one repository.
	for i, migration := range migrations {
		if err := models[i].RequireUnsharedWith(models, migration.Rewrites); err != nil {
			return nil, err
		}
	}
	return migrations, s.requireFiles("migrate")
}

// Write makes the scope's migrations on disk: all of them or, if one file cannot be written or ctx ends, none.
func (s *Scope) Write(ctx context.Context, migrations []*Migration) error {
	var rewrites []Rewrite
	for _, migration := range migrations {
		rewrites = append(rewrites, migration.Rewrites...)
	}
	for _, snapshot := range s.snapshots {
		if err := snapshot.requireUnchanged(); err != nil && len(rewrites) > 0 {
			return err
		}
	}
	return source.WriteAll(ctx, rewrites)
}
