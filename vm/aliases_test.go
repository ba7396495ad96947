package vm_test

import (
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/capy/capy/vm"
)

// describe lists what a host can use of a type.
func describe(named reflect.Type) (lines []string) {
	add := func(format string, args ...any) { lines = append(lines, named.Name()+fmt.Sprintf(format, args...)) }
	add(" is a %v, comparable: %v", named.Kind(), named.Comparable())
	switch named.Kind() {
	case reflect.Slice:
		add(" holds %v", named.Elem())
	case reflect.Struct:
		for field := range named.Fields() {
			if field.IsExported() {
				add(".%s %v", field.Name, field.Type)
			}
		}
	}
	for method := range reflect.PointerTo(named).Methods() {
		// Go adds methods to time.Time, which some of the types embed.
		if _, isPromoted := reflect.TypeFor[*time.Time]().MethodByName(method.Name); !isPromoted || !embedsTime(named) {
			add(".%s %v", method.Name, method.Type)
		}
	}
	return lines
}

func embedsTime(named reflect.Type) bool {
	return named.Kind() == reflect.Struct && named.NumField() > 0 && named.Field(0).Type == reflect.TypeFor[time.Time]()
}

// apidiff does not look through an alias into an internal package, so these types have a record of their own.
func TestAliasedTypesKeepTheirMembers(t *testing.T) {
	var got []string
	for _, named := range []reflect.Type{
		reflect.TypeFor[vm.Arguments](), reflect.TypeFor[vm.Dict](), reflect.TypeFor[vm.Item](), reflect.TypeFor[vm.Tuple](),
		reflect.TypeFor[vm.Set](), reflect.TypeFor[vm.FrozenSet](), reflect.TypeFor[vm.Decimal](), reflect.TypeFor[vm.Date](),
		reflect.TypeFor[vm.NaiveTime](), reflect.TypeFor[vm.TimeOfDay](), reflect.TypeFor[vm.Opaque](), reflect.TypeFor[vm.Object](),
	} {
		got = append(got, describe(named)...)
	}
	record, err := os.ReadFile("testdata/aliased_types.txt")
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(strings.Split(strings.TrimSpace(string(record)), "\n"), got); diff != "" {
		t.Errorf("the public API has changed (-record +now):\n%s", diff)
	}
}
