package lint

import (
	"cmp"
	"context"
	"slices"

	"k8s-pillar-ls/analysis/internal/dialect/salt"
	"k8s-pillar-ls/analysis/internal/finding"
	"k8s-pillar-ls/analysis/internal/model"
	"k8s-pillar-ls/analysis/internal/reclass"
	"k8s-pillar-ls/internal/parallel"
	"k8s-pillar-ls/schema"
)

// A KeysPass is about the keys that all files write. Its findings affect the nodes that they are told of.
type KeysPass struct {
	*ModelPass
	*keyIndex
}

// A keyIndex holds, for each file, the keys that no formula reads and the paths that its references do.
type keyIndex struct {
	schemas *schema.Set
	// files is by ID.
	files []*fileKeys
	// slips holds the parameters that look like a slip. It lasts while no file sets or uses others.
	slips []paramSlip
	// rare likewise lasts while the free keys are the same.
	rare []rareName
}

type fileKeys struct {
	file   *model.File
	unread []unreadKey
	free   []freeKey
	// sets and uses hold names under _param, and paths the other references.
	sets, uses []string
	paths      []*reclass.Reference
}

func (r *Result) indexKeys(ctx context.Context, schemas *schema.Set, earlier *keyIndex) *keyIndex {
	index := &keyIndex{schemas: schemas, files: make([]*fileKeys, r.IDLimit())}
	if earlier != nil && earlier.schemas == schemas {
		copy(index.files, earlier.files)
		index.slips, index.rare = earlier.slips, earlier.rare
	}
	var changed []int
	for id, known := range index.files {
		if file := r.FileWithID(model.FileID(id)); known == nil && file != nil || known != nil && known.file != file {
			changed = append(changed, id)
		}
	}
	hasSameParams, hasSameNames := true, true
	for i, keys := range parallel.Map(ctx, changed, func(id int) *fileKeys { return keysOf(r.FileWithID(model.FileID(id)), schemas) }) {
		before, after := cmp.Or(index.files[changed[i]], new(fileKeys)), cmp.Or(keys, new(fileKeys))
		hasSameParams = hasSameParams && slices.Equal(before.sets, after.sets) && slices.Equal(before.uses, after.uses)
		hasSameNames = hasSameNames && slices.EqualFunc(before.free, after.free, hasSameName)
		index.files[changed[i]] = keys
	}
	present := slices.DeleteFunc(slices.Clone(index.files), func(keys *fileKeys) bool { return keys == nil })
	if !hasSameParams {
		index.slips = findParamSlips(present)
	}
	if !hasSameNames {
		index.rare = findRareNames(present)
	}
	return index
}

// keysOf returns nil for a nil file.
func keysOf(file *model.File, schemas *schema.Set) *fileKeys {
	if file == nil {
		return nil
	}
	keys, content := &fileKeys{file: file}, file.Content()
	if content.Entity == nil {
		return keys
	}
	for _, reference := range content.Entity.References {
		if len(reference.Path) > 1 && reference.Path[0] == salt.Param {
			keys.uses = append(keys.uses, reference.Path[1])
		} else {
			keys.paths = append(keys.paths, reference)
		}
	}
	for key := range content.Parameters().Get(salt.Param).Pairs() {
		keys.sets = append(keys.sets, content.Options.KeyName(key))
	}
	// Around a syntax error, where a key stands is a guess.
	if len(content.Doc.Errors) == 0 {
		walk := walkKeys(content, schemas)
		keys.unread, keys.free = walk.unread, walk.free
		findOddWords(file, keys.free)
	}
	return keys
}

// referenceTest returns a test of whether any reference may lead to a path, to something below it or to something that holds it.
func (x *keyIndex) referenceTest() func(options *reclass.Options, path []string) bool {
	var references []*reclass.Reference
	for _, keys := range x.files {
		if keys != nil {
			references = append(references, keys.paths...)
		}
	}
	return func(options *reclass.Options, path []string) bool {
		return slices.ContainsFunc(references, func(reference *reclass.Reference) bool {
			if reference.Path == nil {
				return options.MayLeadTo(reference, path...)
			}
			common := min(len(path), len(reference.Path))
			return slices.Equal(path[:common], reference.Path[:common])
		})
	}
}

// checkKeys calls the rules that are about keys.
func (r *Result) checkKeys(index *keyIndex) (reports []report) {
	for _, rule := range r.run.rules {
		if rule.Keys != nil {
			p := &KeysPass{&ModelPass{&pass{rule: rule, run: r.run}, r.Resolution}, index}
			rule.Keys(p)
			reports = appendReports(reports, p.findings, nil)
		}
	}
	return reports
}

// keyHints returns the hints on the keys of some files. index may be nil, or that of an earlier version.
func (r *Result) keyHints(index *keyIndex, files []*model.File) []*finding.Finding {
	if index == nil || len(files) == 0 {
		return nil
	}
	p := &KeysPass{&ModelPass{&pass{rule: unknownKey, run: r.run}, r.Resolution}, index}
	hintAtUnreadKeys(p, files)
	return p.findings
}
