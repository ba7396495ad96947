package vm

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
	"testing"
)

// listWithoutKind lists the types of object that the catalog does not have, each with the reason.
func listWithoutKind() map[string]string {
	reasons := map[string]string{
		"it has a first mention of its own":  "object.Str object.Bytes object.BigInt object.Tuple object.List object.PackedList object.Dict object.Instance object.Type",
		"an import makes it":                 "object.Module interp.library interp.builtinsModule interp.mainModule",
		"it is shared, and is saved by name": "object.GetSet object.singleton abc.builtinData calendar.names future.feature typing.classAlias typing.factory typing.form",
		"it is only a part of another": "object.inlineBytes object.inlineDict object.inlineInstance object.inlineList object.inlineTuple object.strStore " +
			"object.KeptLocals object.moduleVariable interp.smallClosure interp.roomyGenerator interp.unit asyncio.primitive difflib.comparison difflib.index itertools.base re.inlineMatch re.template",
		"it lives only during one call":                                 "pprint.sortKey",
		"it is unsavable, since it is work that waits in Go's closures": "asyncio.futureWait json.chunks",
	}
	listed := map[string]string{}
	for reason, names := range reasons {
		for name := range strings.FieldsSeq(names) {
			listed[name] = reason
		}
	}
	return listed
}

// TestEveryObjectIsDescribed fails for a new type of object, until it is in the catalog or listed above.
func TestEveryObjectIsDescribed(t *testing.T) {
	listed, known := listWithoutKind(), map[string]bool{}
	for _, goType := range catalog().GoTypes() {
		known[path.Base(goType.PkgPath())+"."+goType.Name()] = true
	}
	starts := firstFields(t)
	var isObject func(name string) bool
	isObject = func(name string) bool {
		return starts[name] == "object.Header" || starts[name] != "" && isObject(starts[name])
	}
	for name := range starts {
		if isObject(name) && known[name] == (listed[name] != "") {
			t.Errorf("%s must either have a Describe method and be in its package's Catalog, or be listed here", name)
		}
	}
	for name := range listed {
		if !isObject(name) {
			t.Errorf("%s is listed, and is no object", name)
		}
	}
}

// firstFields returns what each struct of the VM embeds first.
func firstFields(t *testing.T) map[string]string {
	starts := map[string]string{}
	err := filepath.WalkDir("internal", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		prefix := filepath.Base(filepath.Dir(name)) + "."
		for node := range ast.Preorder(file) {
			spec, ok := node.(*ast.TypeSpec)
			if !ok {
				continue
			}
			if s, ok := spec.Type.(*ast.StructType); ok && len(s.Fields.List) > 0 && s.Fields.List[0].Names == nil {
				switch first := s.Fields.List[0].Type.(type) {
				case *ast.Ident:
					starts[prefix+spec.Name.Name] = prefix + first.Name
				case *ast.SelectorExpr:
					starts[prefix+spec.Name.Name] = first.X.(*ast.Ident).Name + "." + first.Sel.Name
				}
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return starts
}
