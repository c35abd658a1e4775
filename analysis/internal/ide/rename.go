package ide

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"k8s-pillar-ls/analysis/internal/dialect/salt"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/analysis/internal/source"
	"k8s-pillar-ls/analysis/internal/yamldoc"
)

var (
	parameterName = regexp.MustCompile(`^\w[\w.-]*$`)
	placeholders  = regexp.MustCompile(`<<\w+>>`)

	errNoParameter = errors.New("only a parameter under _param, or a class in an include, can be renamed; formulas read the other keys by their names")
)

// ParameterAt returns the name of the parameter at offset, or says why there is none to rename.
func (v *View) ParameterAt(offset int) (span source.Span, name string, err error) {
	t := v.targetAt(offset)
	switch {
	case t == nil || t.reference == nil && t.key == nil:
		return span, "", errNoParameter
	case t.path == nil:
		return span, "", errors.New("this name is computed; rename the parameter where it is set")
	case len(t.path) < 2 || t.path[0] != salt.Param || t.key != nil && len(t.path) > 2:
		return span, "", errNoParameter
	}
	return nameWithin(t.span, t.path[1], t.reference != nil), t.path[1], nil
}

// nameWithin finds a name in a key or an include, or a parameter's in a reference to it.
func nameWithin(span source.Span, name string, isReference bool) source.Span {
	if at := strings.Index(span.Text(), salt.Param); isReference && at >= 0 {
		span.Start += at + len(salt.Param)
	}
	if at := strings.Index(span.Text(), name); at >= 0 {
		return span.File.Span(span.Start+at, span.Start+at+len(name))
	}
	return span
}

// Rename renames the parameter at offset in the files that are connected with the open one. It refuses if a node would change by it.
func (v *View) Rename(ctx context.Context, offset int, newName string) ([]source.Rewrite, error) {
	_, old, err := v.ParameterAt(offset)
	if err != nil {
		return nil, err
	}
	r := renaming{View: v, old: old, name: strings.TrimPrefix(newName, salt.Param+v.options().Delimiter)}
	if !parameterName.MatchString(r.name) || !yamldoc.IsPlainString(r.name) {
		return nil, fmt.Errorf("%q cannot name a parameter; use letters, digits, _ and -, and no word that YAML reads as a number or boolean", newName)
	} else if r.name == r.old {
		return nil, nil
	}
	rewrites, err := r.run(ctx)
	if err == nil {
		err = r.requireNoOutsideUse(rewrites)
	}
	if err != nil && ctx.Err() == nil {
		err = fmt.Errorf("cannot rename %s: %w", r.old, err)
	}
	return rewrites, err
}

type renaming struct {
	*View
	old, name string
}

func (r renaming) run(ctx context.Context) ([]source.Rewrite, error) {
	if gaps := r.Gaps(); len(gaps) > 0 {
		return nil, fmt.Errorf("what cannot be read at %s may use it: %s", r.Config.Place(gaps[0].Span), gaps[0].Reason)
	}
	if key := r.Keys().At(salt.Param).Member(r.old); key != nil {
		return nil, fmt.Errorf("the template %s reads it by that name", r.Config.Relative(key.Uses[0].Path))
	}
	var usages []usage
	for _, file := range r.Files() {
		if u := r.usageIn(file); u.edits != nil || u.obstacle != nil {
			usages = append(usages, u)
		}
	}
	connected := r.connect(usages)
	var edits []source.Edit
	for _, u := range usages {
		if !connected.files[u.file] {
			continue
		}
		if u.obstacle != nil {
			return nil, u.obstacle
		}
		edits = append(edits, u.edits...)
	}
	trial, err := r.Rehearse(ctx, edits)
	if err != nil {
		return nil, err
	}
	return trial.Prove(ctx, func(pair model.NodePair) model.Allowance {
		if pair.After == nil || !connected.nodes[pair.Before] {
			return model.Allowance{}
		}
		return r.allowance(pair)
	})
}

var takesAllParameters = regexp.MustCompile(`\b` + salt.Param + model.WholeMapping)

// requireNoOutsideUse refuses while a template of the repository names the parameter, or another model has a file.
func (r renaming) requireNoOutsideUse(rewrites []source.Rewrite) error {
	around := r.Surroundings()
	mention := regexp.MustCompile(salt.Param + `\W{1,4}(?:get\W{2})?` + regexp.QuoteMeta(r.old) + `(?:[^\w-]|$)`)
	key := regexp.MustCompile(`[\s{,~=]` + regexp.QuoteMeta(r.old) + `:`)
	for _, text := range around.Templates() {
		if at := mention.FindStringIndex(text.Text); at != nil {
			return fmt.Errorf("the template at %s reads it by that name", r.Config.Place(text.Span(at[0], at[1])))
		}
		if takesAllParameters.MatchString(text.Text) {
			if at := model.FirstLookUp(text, r.old); at.File != nil {
				return fmt.Errorf("the template at %s may read it by that name", r.Config.Place(at))
			}
		}
		if !model.IsClassTemplate(text) || !strings.Contains(text.Text, salt.Param+":") {
			continue
		}
		if at := key.FindStringIndex(text.Text); at != nil {
			return fmt.Errorf("the template at %s may set it by that name", r.Config.Place(text.Span(at[0]+1, at[1])))
		}
	}
	return around.RequireUnshared(rewrites)
}

func (r renaming) usageIn(file *model.File) usage {
	u, content := usage{file: file}, file.Content()
	if content.Entity == nil || content.IsPillar {
		return u
	}
	path := []string{salt.Param, r.old}
	rename := func(name source.Span) { u.edits = append(u.edits, source.Edit{Span: name, NewText: r.name}) }
	keys := keysIn(file, path)
	for _, key := range slices.Concat(keys, repeatedKeys(content, r.old)) {
		rename(nameWithin(key.Span(), r.old, false))
	}
	for _, reference := range content.Entity.References {
		if hasPrefix(content.Options.FixedPath(reference), path) {
			rename(nameWithin(reference.Span(), r.old, true))
		}
	}
	operands, mention := r.findMentions(content)
	for _, operand := range operands {
		rename(operand)
	}
	switch text := content.Doc.File.Text; {
	case len(content.Entity.Problems) > 0 && (strings.Contains(text, r.old) || strings.Contains(text, r.name)):
		u.obstacle = fmt.Errorf("%s has an error, so the name cannot be found in it for sure", r.Config.Place(content.Entity.Problems[0].Span))
	case u.edits != nil && !source.Within(r.Config.Root, file.Path):
		u.obstacle = fmt.Errorf("%s has it too, and that class is outside the model", r.Config.Place(u.edits[0].Span))
	case mention.File != nil:
		u.obstacle = fmt.Errorf("%s names it outside a reference, where Salt or a generated node may read it; change that by hand first", r.Config.Place(mention))
	default:
		u.obstacle = r.refuseComputedNames(file)
	}
	hasStorageKey := slices.ContainsFunc(keys, func(key *yamldoc.Element) bool { return key != content.Entity.Sets(path...).Key })
	u.isHandedOn = hasStorageKey || u.obstacle != nil && content.Entity.Sets("reclass", "storage").Key != nil
	return u
}

// findMentions looks for the parameter outside references. It returns its name in each self: of an inventory query, and
// a place that no proof sees: an escaped reference, a pillar path such as contents_pillar takes, or a key in what a
// storage entry writes into its node's file.
func (r renaming) findMentions(content *model.Content) (operands []source.Span, unseen source.Span) {
	if !strings.Contains(content.Doc.File.Text, r.old) {
		return nil, unseen
	}
	options := content.Options
	path := options.JoinPath([]string{salt.Param, r.old})
	mention := regexp.MustCompile(regexp.QuoteMeta(path) + `(?:$|[^\w.-])`)
	content.Parameters().Walk(func(steps []yamldoc.Step) {
		last := steps[len(steps)-1]
		if len(steps) > 3 && last.Key != nil && last.Key.Text == r.old && steps[len(steps)-2].Key != nil && steps[len(steps)-2].Key.Text == salt.Param {
			unseen = last.Key.Span()
		}
		if last.Value.Kind != yamldoc.String {
			return
		}
		text, references := last.Value.Text, content.Entity.ReferencesIn(last.Value)
		for _, match := range mention.FindAllStringIndex(text, -1) {
			start, end := match[0], match[0]+len(path)
			inReference := slices.ContainsFunc(references, func(reference *reclass.Reference) bool {
				from, to := reference.Offsets()
				return from <= start && start < to
			})
			switch {
			case inReference:
			case strings.HasPrefix(text, options.QueryOpen) && strings.HasSuffix(strings.ToLower(text[:start]), "self"+options.Delimiter):
				operands = append(operands, last.Value.TextSpan(end-len(r.old), end))
			default:
				unseen = last.Value.Span()
			}
		}
	})
	return operands, unseen
}

// repeatedKeys returns the definitions of a parameter that a later one in the same mapping hides.
func repeatedKeys(content *model.Content, name string) []*yamldoc.Element {
	var keys []*yamldoc.Element
	for key := range content.Parameters().Get(salt.Param).Written() {
		if content.Options.KeyName(key) == name {
			keys = append(keys, key)
		}
	}
	return keys
}

func (r renaming) refuseComputedNames(file *model.File) (err error) {
	content := file.Content()
	for _, reference := range content.Entity.References {
		if reference.Path == nil && len(content.Options.FixedPath(reference)) < 2 && (r.mayCompute(file, reference, r.old) || r.mayCompute(file, reference, r.name)) {
			return fmt.Errorf("the reference at %s computes a name that could be this one", r.Config.Place(reference.Span()))
		}
	}
	salt.WalkStorage(content, func(path []string, step yamldoc.Step) {
		if _, part := salt.StoragePart(path); len(part) != 3 || part[0] != "repeat" || step.Value.Get("interpolate") == nil || step.Value.Get("value") == nil {
			return
		}
		template := step.Value.Get("value")
		pattern := "^" + placeholders.ReplaceAllString(regexp.QuoteMeta(template.Text), ".*") + "$"
		if matches, _ := regexp.MatchString(pattern, r.old); matches {
			err = fmt.Errorf("the repeat at %s computes a name that could be this one", r.Config.Place(template.Span()))
		}
	})
	return err
}

func (r renaming) mayCompute(file *model.File, reference *reclass.Reference, name string) bool {
	options := file.Content().Options
	if !options.MayLeadTo(reference, salt.Param, name) {
		return false
	}
	// A reference that fits any name at all would forbid every rename, so it goes by what it comes to.
	if !options.MayLeadTo(reference, salt.Param, "") {
		return true
	}
	return slices.ContainsFunc(r.Including(file.Path), func(node *model.Node) bool {
		path, _ := node.Pillar.Follow(reference)
		return path == nil || hasPrefix(path, []string{salt.Param, name})
	})
}

// allowance lets the parameter have its value under the new name, wherever it had it under the old.
func (r renaming) allowance(pair model.NodePair) model.Allowance {
	before, after := pair.Before.Pillar, pair.After.Pillar
	return model.Allowance{
		// A reference that was open stays so, under the new name.
		MayFailAnew: len(after.Problems) <= len(before.Problems),
		Objection: func() string {
			switch {
			case before.Get(salt.Param, r.name).Kind() < reclass.Unknown:
				return fmt.Sprintf("%s is set already", r.name)
			case before.Get(salt.Param, r.old).Exists() && r.mayBeUsedUnseen(pair.Before):
				return "classes that may use it are not in the checkout; add them, or list the formulas in the config"
			}
			return ""
		},
		MayChange: func(change reclass.Change) bool {
			parent, key := change.Path[:len(change.Path)-1], change.Path[len(change.Path)-1]
			holdsParameters := slices.Equal(parent, []string{salt.Param}) || salt.IsStorageParams(parent)
			isRenamed := holdsParameters && (key == r.old || key == r.name) && !after.Get(parent...).Get(r.old).Exists()
			return isRenamed && isSameValue(before.Get(parent...).Get(r.old), after.Get(parent...).Get(r.name)) || isSameValue(change.Before, change.After)
		},
	}
}

// isSameValue lets the placeholder of an unknown value differ, since that may spell the name.
func isSameValue(a, b reclass.Value) bool {
	return a.Kind() == reclass.Unknown && b.Kind() == reclass.Unknown || reclass.Equal(a, b)
}

// mayBeUsedUnseen reports whether a class that the Salt master will have, and the checkout has not, may refer to the name.
func (r renaming) mayBeUsedUnseen(node *model.Node) bool {
	formula, _, _ := strings.Cut(r.old, "_")
	return slices.ContainsFunc(node.Pillar.Absent(), func(include reclass.Include) bool {
		if !node.IsMachine() {
			return r.Absence(include.Name).IsTotal()
		}
		return !include.Ignored || len(salt.Formulas(r.Model)) == 0 || salt.FormulaOf(include.Name) == formula
	})
}
