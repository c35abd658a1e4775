package config

import (
	"cmp"
	"path/filepath"
	"regexp"
	"strings"

	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/analysis/internal/yamldoc"
)

// KapitanFileName holds the defaults of Kapitan's flags. It stands in the project's folder, above the inventory.
const KapitanFileName = ".kapitan"

// usualInventory is where Kapitan looks unless it is told otherwise.
const usualInventory = "inventory"

// kapitanFlags is the mapping in a .kapitan. It may be nil.
type kapitanFlags struct{ *yamldoc.Element }

// get returns a flag from the section of its command, or else from the global one.
func (f kapitanFlags) get(command, flag string) *yamldoc.Element {
	return cmp.Or(f.Get(command, flag), f.Get("global", flag))
}

func (f kapitanFlags) inventoryPath() string {
	if path := cmp.Or(f.get("compile", "inventory-path"), f.get("inventory", "inventory-path")); path != nil {
		return path.Text
	}
	return usualInventory
}

func (f kapitanFlags) backend() *yamldoc.Element {
	return f.get("inventory_backend", "inventory-backend")
}

func isOn(flag *yamldoc.Element) bool { return flag != nil && flag.Text == "True" }

// maxProjectDistance is how many folders above an inventory its .kapitan is looked for.
const maxProjectDistance = 3

// readKapitan finds the .kapitan whose inventory is at the root. project is "" if there is none.
func (c *Config) readKapitan(fsys source.FS) (project string, flags kapitanFlags, err error) {
	dir := c.Root
	for range maxProjectDistance + 1 {
		flags.Element, err = c.read(fsys, filepath.Join(dir, KapitanFileName))
		if err != nil {
			return "", flags, err
		}
		if has(fsys, dir, KapitanFileName) && join(dir, flags.inventoryPath()) == c.Root {
			return dir, flags, nil
		}
		dir = filepath.Dir(dir)
	}
	return "", kapitanFlags{}, nil
}

// InventoryOfProject returns where the Kapitan project in a folder has its inventory, or would have it.
func InventoryOfProject(fsys source.FS, dir string) string {
	flags, _ := readMapping(fsys, filepath.Join(dir, KapitanFileName)) // a mistake is reported when the model opens
	return join(dir, kapitanFlags{flags}.inventoryPath())
}

func isKapitansWithoutClasses(fsys source.FS, dir string) bool {
	return source.IsFolder(fsys, filepath.Join(dir, targetsFolder)) && InventoryOfProject(fsys, filepath.Dir(dir)) == dir &&
		len(sample(fsys, filepath.Join(dir, targetsFolder), reclass.HasModelExtension)) > 0
}

// engineOf returns the engine that a .kapitan chooses.
func engineOf(flags kapitanFlags) (reclass.Engine, error) {
	switch backend := flags.backend(); {
	case backend == nil || backend.Text == "reclass":
		return reclass.Fork, nil
	case backend.Text == "reclass-rs":
		return reclass.Rust, nil
	case backend.Text == "omegaconf":
		return 0, errorAt(backend, omegaconfMessage)
	default:
		return 0, errorAt(backend, "Kapitan has no such backend; choose from reclass, reclass-rs, omegaconf")
	}
}

const omegaconfMessage = "this inventory is for the omegaconf backend, which is another language than reclass and cannot be checked"

// omegaconfSign matches Kapitan's own values with dots in their path, and the resolvers that only that backend has.
var omegaconfSign = regexp.MustCompile(`\$\{(?:_kapitan_\.|_reclass_\.|oc\.\w+:|(?:parentkey|fullkey|key):\})`)

// refuseOmegaconf is for an inventory whose backend is chosen on the command line.
func (c *Config) refuseOmegaconf(fsys source.FS) error {
	for _, file := range sample(fsys, filepath.Join(c.base, classesFolder), reclass.HasModelExtension) {
		if sign := omegaconfSign.FindStringIndex(file.Text); sign != nil && !strings.ContainsAny(file.Text[file.LineAt(sign[0]).Start:sign[0]], `#\`) {
			return &Error{Span: file.Span(sign[1], sign[1]), Message: omegaconfMessage}
		}
	}
	return nil
}

func (f kapitanFlags) applyTo(options *reclass.Options) {
	options.ComposeNodeName = isOn(cmp.Or(f.get("global", "compose-target-name"), f.get("compile", "compose-node-name")))
	options.HasWildcards = isOn(f.get("inventory_backend", "enable-class-wildcards"))
}

// IsCommodores reports whether a folder is a component or a global repository of Commodore.
func IsCommodores(fsys source.FS, dir string) bool {
	return has(fsys, dir, "commodore.yml") || has(fsys, dir, filepath.Join("class", "defaults.yml"))
}
