package csv

import (
	"cmp"
	"strings"

	"github.com/capy/capy/vm/internal/modules/internal/patched"
	"github.com/capy/capy/vm/internal/object"
)

var (
	dictReaderType = object.NewType("csv.DictReader", dictReaderClass{})
	dictWriterType = object.NewType("csv.DictWriter", dictWriterClass{})

	nameDialect      = object.Intern("dialect")
	nameExtrasAction = object.Intern("extrasaction")
	nameFieldNames   = object.Intern("fieldnames")
	nameGet          = object.Intern("get")
	nameGivenNames   = object.Intern("_fieldnames")
	nameKeys         = object.Intern("keys")
	nameLineNum      = object.Intern("line_num")
	nameReader       = object.Intern("reader")
	nameRestKey      = object.Intern("restkey")
	nameRestVal      = object.Intern("restval")
	nameWriteRow     = object.Intern("writerow")
	nameWriteRows    = object.Intern("writerows")
	nameWriter       = object.Intern("writer")
)

// attributes reads and writes an object's attributes. Its first error sticks.
type attributes struct {
	object.Steps
	self object.Value
}

func (a *attributes) get(name *object.Str) object.Value { return a.GetAttr(a.self, name) }

func (a *attributes) set(name *object.Str, v object.Value) { a.SetAttr(a.self, name, v) }

// keepNames makes a list of field names that came as an iterator.
func keepNames(t *object.Thread, names object.Value) (object.Value, error) {
	if names.IsNone() {
		return names, nil
	}
	iterator, err := t.Iter(names)
	if err != nil || iterator != names {
		return names, err
	}
	return t.Call(object.ListType.Value(), names)
}

type rowsMaker func(t *object.Thread, file, base, keywords object.Value) (object.Value, error)

// openRows calls csv.reader or csv.writer, which is own unless a script has replaced it.
func openRows(t *object.Thread, name *object.Str, own rowsMaker, file, base, keywords object.Value) (object.Value, error) {
	mock, err := patched.Function(t, "csv", name)
	switch {
	case err != nil:
		return object.Nil, err
	case mock.IsNil():
		return own(t, file, base, keywords)
	case keywords.IsNil():
		return t.Call(mock, file, base)
	}
	return t.CallKeywords(mock, []object.Value{file, base}, keywords.AsDict())
}

type dictReaderClass struct{}

func (dictReaderClass) Define(b *object.TypeBuilder) {
	b.WrittenInPython()
	b.Generic()
	b.Init("def f, fieldnames=, restkey=, restval=, dialect=, **kwds", initDictReader)
	b.Property("fieldnames", readFieldNames, func(t *object.Thread, self, names object.Value) error {
		return t.SetAttr(self, nameGivenNames, names.Or(object.None))
	})
	b.Iter = func(_ *object.Thread, self object.Value) (object.Value, error) { return self, nil }
	b.Next = nextRecord
}

func initDictReader(t *object.Thread, self object.Value, a []object.Value) error {
	names, err := keepNames(t, a[1].Or(object.None))
	attrs, base := attributes{object.Steps{T: t, Err: err}, self}, a[4].Or(nameExcel.Value())
	attrs.set(nameGivenNames, names)
	attrs.set(nameRestKey, a[2].Or(object.None))
	attrs.set(nameRestVal, a[3].Or(object.None))
	rows := object.Nil
	if attrs.Err == nil {
		rows, attrs.Err = openRows(t, nameReader, newReader, a[0], base, a[5])
	}
	attrs.set(nameReader, rows)
	attrs.set(nameDialect, base)
	attrs.set(nameLineNum, object.Int(0))
	return attrs.Err
}

// nextRow returns a held row, or Nil, and brings line_num up to date.
func (a *attributes) nextRow() (row object.Value) {
	source := attributes{Steps: a.T.Steps(), self: a.get(nameReader)}
	if a.Err == nil {
		row, a.Err = a.T.Next(source.self)
	}
	if a.Err == nil && !row.IsNil() {
		line := source.get(nameLineNum)
		a.Err = source.Err
		a.set(nameLineNum, line)
	}
	return a.T.Hold(row)
}

func readFieldNames(t *object.Thread, self object.Value) (object.Value, error) {
	attrs := attributes{Steps: t.Steps(), self: self}
	names := attrs.get(nameGivenNames)
	if names.IsNone() {
		names = attrs.nextRow().Or(object.None)
		attrs.set(nameGivenNames, names)
	}
	return names, attrs.Err
}

func nextRecord(t *object.Thread, self object.Value) (object.Value, error) {
	defer t.Release(t.Mark())
	attrs := attributes{Steps: t.Steps(), self: self}
	fieldNames := attrs.get(nameFieldNames)
	var fields []object.Value
	for mark := t.Mark(); len(fields) == 0; {
		t.Release(mark)
		row := attrs.nextRow()
		if attrs.Err != nil || row.IsNil() {
			return object.Nil, attrs.Err
		}
		fields, attrs.Err = t.Items(row)
	}
	names, err := t.Items(fieldNames)
	record := t.AllocDict(min(len(names), 256))
	t.Hold(record.Value())
	for i := 0; i < len(names) && err == nil; i++ {
		if i < len(fields) {
			err = record.Set(t, names[i], fields[i])
		} else if filler := attrs.get(nameRestVal); attrs.Err == nil {
			err = record.Set(t, names[i], filler)
		}
		err = cmp.Or(err, attrs.Err, t.Tick(4))
	}
	if err == nil && len(fields) > len(names) {
		if key := attrs.get(nameRestKey); attrs.Err == nil {
			err = record.Set(t, key, t.NewList(fields[len(names):]...).Value())
		}
	}
	if err = cmp.Or(err, attrs.Err); err != nil {
		return object.Nil, err
	}
	return record.Value(), nil
}

type dictWriterClass struct{}

func (dictWriterClass) Define(b *object.TypeBuilder) {
	b.WrittenInPython()
	b.Generic()
	b.Init("def f, fieldnames, restval=, extrasaction=, dialect=, **kwds", initDictWriter)
	b.Method("writeheader", "def ", writeHeader)
	b.Method("writerow", "def rowdict", func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
		return writeRecord(t, self, a[0])
	})
	b.Method("writerows", "def rowdicts", func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
		return writeRecords(t, self, a[0])
	})
}

func writeRecords(t *object.Thread, self, records object.Value) (object.Value, error) {
	rows, err := t.GetAttr(self, nameWriter)
	if err != nil {
		return object.Nil, err
	} else if t.Hold(rows).Type() == writerType {
		return object.None, t.Iterate(records, func(record object.Value) error {
			_, err := writeRecord(t, self, record)
			return err
		})
	}
	all := t.NewList() // a stand-in for the writer gets them in one call
	err = t.Iterate(records, func(record object.Value) error {
		_, row, err := rowOf(t, self, record)
		if err != nil {
			return err
		}
		return all.Append(t, row)
	})
	if err != nil {
		return object.Nil, err
	}
	return t.CallMethod(rows, nameWriteRows, all.Value())
}

func initDictWriter(t *object.Thread, self object.Value, a []object.Value) error {
	names, err := keepNames(t, a[1])
	attrs, action, rows := attributes{object.Steps{T: t, Err: err}, self}, object.Nil, object.Nil
	attrs.set(nameFieldNames, names)
	attrs.set(nameRestVal, a[2].Or(object.EmptyStr))
	if attrs.Err == nil {
		action, attrs.Err = t.CallMethod(a[3].Or(t.NewStr("raise")), object.Intern("lower"))
	}
	if attrs.Err == nil && !isText(action, "raise") && !isText(action, "ignore") {
		return t.ValueErrorf("extrasaction (%s) must be 'raise' or 'ignore'", strings.Trim(t.Describe(action), "'"))
	}
	attrs.set(nameExtrasAction, action)
	if attrs.Err == nil {
		rows, attrs.Err = openRows(t, nameWriter, newWriter, a[0], a[4].Or(nameExcel.Value()), a[5])
	}
	attrs.set(nameWriter, rows)
	return attrs.Err
}

func isText(v object.Value, want string) bool { return v.AsStr() != nil && v.AsStr().String() == want }

func writeHeader(t *object.Thread, self object.Value, _ []object.Value) (object.Value, error) {
	names, err := t.GetAttr(self, nameFieldNames)
	if err != nil {
		return object.Nil, err
	}
	header := t.NewDict()
	if err := t.Iterate(names, func(name object.Value) error { return header.Set(t, name, name) }); err != nil {
		return object.Nil, err
	}
	return t.CallMethod(self, nameWriteRow, header.Value())
}

func writeRecord(t *object.Thread, self, record object.Value) (object.Value, error) {
	rows, row, err := rowOf(t, self, record)
	if err != nil {
		return object.Nil, err
	}
	return t.CallMethod(rows, nameWriteRow, row)
}

// rowOf returns the writer, and the fields of a record in order.
func rowOf(t *object.Thread, self, record object.Value) (object.Value, object.Value, error) {
	attrs := attributes{Steps: t.Steps(), self: self}
	names, filler, rows := attrs.get(nameFieldNames), attrs.get(nameRestVal), attrs.get(nameWriter)
	strict := isText(attrs.get(nameExtrasAction), "raise")
	if attrs.Err == nil && strict {
		attrs.Err = refuseExtras(t, record, names)
	}
	if attrs.Err != nil {
		return object.Nil, object.Nil, attrs.Err
	}
	row := t.NewList()
	err := t.Iterate(names, func(name object.Value) (err error) {
		var field object.Value
		if d := record.ExactDict(); d != nil {
			field, err = d.Get(t, name)
		} else {
			field, err = t.CallMethod(record, nameGet, name, filler)
		}
		return cmp.Or(err, row.Append(t, field.Or(filler)))
	})
	return rows, row.Value(), err
}

func refuseExtras(t *object.Thread, record, names object.Value) error {
	keys, err := t.CallMethod(record, nameKeys)
	if err != nil {
		return err
	}
	extras, err := t.Binary(object.OpSub, t.Hold(keys), names)
	if err != nil {
		return err
	}
	list := t.NewBuilder()
	defer list.Close()
	err = t.Iterate(t.Hold(extras), func(key object.Value) error {
		if list.Len() > 0 {
			list.Add(", ")
		}
		return list.AddRepr(key)
	})
	if err == nil && list.Len() > 0 {
		err = t.ValueErrorf("dict contains fields not in fieldnames: %s", list.View())
	}
	return err
}
