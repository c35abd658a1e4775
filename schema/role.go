package schema

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"
)

// A Role is a schema from a file, for the value at one path of a pillar.
type Role struct {
	Path []string
	File string
	// HasTemplates is set when the formula's templates are at hand. They then decide which keys are needed and allowed.
	HasTemplates bool

	compiled *jsonschema.Schema
	key      *Key
}

// An UnusableError says why a file is no schema.
type UnusableError struct{ File, Reason string }

func (e *UnusableError) Error() string { return e.File + ": " + e.Reason }

// ReadRole compiles a schema. read returns a file as a JSON value, and is the only way out for a $ref.
func ReadRole(path []string, file string, read func(file string) (any, error)) (*Role, *UnusableError) {
	var unreadable error
	compiler := jsonschema.NewCompiler()
	compiler.Draft, compiler.ExtractAnnotations = jsonschema.Draft7, true
	compiler.LoadURL = func(address string) (io.ReadCloser, error) {
		text, err := load(address, read)
		unreadable = cmp.Or(unreadable, err)
		return io.NopCloser(bytes.NewReader(text)), err
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(file), "/")}
	compiled, err := compiler.Compile(address.String())
	if err != nil {
		return nil, &UnusableError{file, cmp.Or(unreadable, errors.New("it is no valid JSON Schema")).Error()}
	}
	d := describer{budget: mostKeys}
	return &Role{Path: path, File: file, compiled: compiled, key: d.describe(path[len(path)-1], compiled, 0)}, nil
}

func load(address string, read func(file string) (any, error)) ([]byte, error) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "file" || parsed.Host != "" {
		return nil, errors.New("a $ref or $schema leads off the disk")
	}
	file := filepath.FromSlash(parsed.Path)
	if volume := filepath.VolumeName(file[min(1, len(file)):]); volume != "" {
		file = file[1:]
	}
	value, err := read(file)
	if err != nil {
		return nil, err
	}
	return json.Marshal(value)
}

// A schema may refer to itself, so its description ends at these.
const (
	mostKeys = 20_000
	deepest  = 10
)

type describer struct{ budget int }

func (d *describer) describe(name string, s *jsonschema.Schema, depth int) *Key {
	d.budget--
	if depth > deepest || d.budget < 0 {
		return &Key{Name: name, IsOpen: true}
	}
	key := &Key{Name: name, Description: strings.Join(strings.Fields(s.Description), " "), Expects: spellTypes(s.Types), Values: spellValues(s.Enum)}
	if defaults := spellValues([]any{s.Default}); defaults != nil {
		key.Default = defaults[0]
	}
	for _, member := range slices.Sorted(maps.Keys(s.Properties)) {
		key.Members = append(key.Members, d.describe(member, s.Properties[member], depth+1))
	}
	if items, isOne := s.Items.(*jsonschema.Schema); isOne {
		key.Item = d.describe("", items, depth+1)
	}
	anyName, _ := s.AdditionalProperties.(*jsonschema.Schema)
	for _, byPattern := range s.PatternProperties {
		if anyName == nil || byPattern.Location < anyName.Location {
			anyName = byPattern
		}
	}
	if anyName != nil {
		key.Any = d.describe("", anyName, depth+1)
	}
	for _, part := range slices.Concat([]*jsonschema.Schema{s.Ref}, s.AllOf, s.AnyOf, s.OneOf) {
		if part != nil {
			key = describedBy(d.describe(name, part, depth+1), key, true)
		}
	}
	return key
}

var typeNames = map[string]string{
	"string": "text", "integer": "an integer", "number": "a number", "boolean": "true or false", "array": "a list", "object": "a mapping", "null": "null",
}

func spellTypes(types []string) string {
	names := make([]string, len(types))
	for i, name := range types {
		names[i] = typeNames[name]
	}
	return strings.Join(names, " or ")
}

func spellValues(values []any) (texts []string) {
	for _, value := range values {
		switch value.(type) {
		case string, bool, json.Number:
			texts = append(texts, fmt.Sprint(value))
		}
	}
	return texts
}

// A Misfit is a value that breaks one rule of a role's schema.
type Misfit struct {
	// Path is from the role's own.
	Path []string
	// Keyword is the rule's, such as type or minimum.
	Keyword string
	// Key describes the value, if the schema does.
	Key *Key
}

// Validate checks the role's value, given as JSON values.
func (r *Role) Validate(value any) []Misfit {
	failure, invalid := errors.AsType[*jsonschema.ValidationError](r.compiled.Validate(value))
	if !invalid {
		return nil
	}
	return r.collect(nil, failure)
}

func (r *Role) collect(misfits []Misfit, failure *jsonschema.ValidationError) []Misfit {
	keyword := failure.KeywordLocation[strings.LastIndex(failure.KeywordLocation, "/")+1:]
	if keyword == "anyOf" || keyword == "oneOf" {
		// One alternative that is excused is enough.
		if len(failure.Causes) == 0 || slices.ContainsFunc(failure.Causes, func(cause *jsonschema.ValidationError) bool { return r.collect(nil, cause) == nil }) {
			return misfits
		}
	} else if len(failure.Causes) > 0 {
		for _, cause := range failure.Causes {
			misfits = r.collect(misfits, cause)
		}
		return misfits
	}
	if r.HasTemplates && slices.Contains([]string{"required", "additionalProperties", "minProperties", "minItems"}, keyword) {
		return misfits
	}
	path := splitPointer(failure.InstanceLocation)
	return append(misfits, Misfit{path, keyword, r.key.At(path...)})
}
