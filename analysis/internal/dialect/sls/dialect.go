// Package sls reads plain Salt pillars: a tree of them with its top file, or one by itself.
package sls

import (
	"cmp"
	"path/filepath"
	"regexp"
	"strings"

	"k8s-pillar-ls/analysis/internal/config"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/analysis/internal/yamldoc"
	"k8s-pillar-ls/schema"
)

// Target is the origin of a node that stands for the machines which one entry of the top file matches.
const Target model.Origin = "target"

// Dialect implements model.Dialect, for a tree of pillars.
type Dialect struct{}

// Schemas implements model.Dialect.
func (Dialect) Schemas() *schema.Set { return schema.Builtin() }

// Mounts implements model.Dialect.
func (Dialect) Mounts(source.FS, *config.Config) []model.Mount { return nil }

// Read implements model.Dialect.
func (Dialect) Read(text model.Text) model.Reading {
	switch text.Role {
	case model.TopFile:
		return readTop(text)
	case model.LooseFile:
		return ReadLoose(text)
	default:
		return readPillar(text, text.Settings.Root, nil)
	}
}

// FindMachines implements model.Dialect.
func (Dialect) FindMachines(c *model.Census) {
	if file := c.Top(); file != nil && c.Read(file) != nil {
		c.Admit(planTargets(file))
	}
}

// Describe implements model.Dialect.
func (Dialect) Describe(*model.Census, *model.Node, *model.Node) {}

// StandsAlone implements model.Dialect.
func (Dialect) StandsAlone(*model.Model, *model.Node) bool { return true }

var (
	pillarTop = regexp.MustCompile(`(?m)^\x{FEFF}?(?:\{\s*)?["']?kubernetes["']?\s*:`)
	roleKey   = regexp.MustCompile(`\b(?:master|pool|common)["']?\s*:`)
)

// ReadLoose reads a file outside any tree as a pillar of the kubernetes formula, or says why it is skipped.
func ReadLoose(text model.Text) model.Reading {
	if strings.Contains(text.File.Text, "kubernetes") {
		if reading := readPillar(text, filepath.Dir(text.File.Path), nil); isKubernetesPillar(reading) {
			return reading
		}
	}
	doc := &yamldoc.Doc{File: text.File}
	return model.Reading{Doc: doc, Options: reclass.PillarOptions, Skipped: "it is no pillar of the kubernetes formula"}
}

// isKubernetesPillar asks more of a YAML file than of a .sls, since many tools have a kubernetes key in their settings.
func isKubernetesPillar(reading model.Reading) bool {
	file, formula := reading.Doc.File, reading.Doc.Root.Get("kubernetes")
	isSalts := config.IsPillarName(file.Path)
	if len(reading.Entity.Problems) > 0 || reading.Skipped != "" {
		return pillarTop.MatchString(file.Text) && (isSalts || roleKey.MatchString(file.Text) && !reading.IsTemplate)
	}
	return formula != nil && (isSalts || !reading.IsTemplate && cmp.Or(formula.Get("master"), formula.Get("pool"), formula.Get("common")) != nil)
}
