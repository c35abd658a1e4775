package reclass

import "k8s-pillar-ls/analysis/internal/yamldoc"

// An Engine is the program whose results are reproduced.
type Engine uint8

// The engines.
const (
	// Standard is reclass 1.7.0.
	Standard Engine = iota
	// Fork is kapicorp's reclass, which Kapitan has.
	Fork
	// Rust is reclass-rs.
	Rust
	// Plain has no references and no prefixes. Mappings merge, and any other value replaces what was there.
	Plain
)

// Loader returns how the engine reads YAML.
func (e Engine) Loader() yamldoc.Loader {
	switch e {
	case Rust:
		return yamldoc.Serde
	case Plain:
		return yamldoc.Salt
	default:
		return yamldoc.PyYAML
	}
}

// OptionsOf returns an engine's defaults. Those of the two forks are what Kapitan gives them.
func OptionsOf(engine Engine) *Options {
	o := DefaultOptions()
	o.Engine = engine
	switch engine {
	case Fork, Rust:
		o.NodesURI, o.allowNoneOverride = "targets", true
	case Plain:
		o.OverridePrefix, o.ConstantPrefix, o.automaticParameters, o.HasWildcards = "", "", false, true
	case Standard:
	}
	return o
}

// PillarOptions are those of every plain pillar.
var PillarOptions = OptionsOf(Plain)
