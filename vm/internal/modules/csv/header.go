package csv

import (
	"cmp"
	"strings"

	"github.com/capy/capy/vm/internal/object"
)

// maxHeaderRows is how many rows has_header compares with the first.
const maxHeaderRows = 21

// What the fields of a column have in common: one of these, or a length.
const (
	columnUnknown = -1 - iota
	columnNumeric
	columnMixed
)

// hasHeader lets each uniform column vote on whether the first row's field is unlike the rest.
func hasHeader(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
	rows, err := sampleRows(t, self, a[0])
	if err != nil {
		return object.Nil, err
	}
	votes := 0
	for column, title := range rows[0] {
		kind, err := columnKind(t, rows, column)
		if err != nil {
			return object.Nil, err
		}
		titleKind := title.AsStr().Len()
		if kind == columnNumeric {
			if titleKind, err = fieldKind(t, title); err != nil {
				return object.Nil, err
			}
		}
		if kind == titleKind {
			votes--
		} else if kind != columnMixed {
			votes++
		}
	}
	return object.Bool(votes > 0), nil
}

// sampleRows returns the first row of a sample, and those of the next rows that are as long.
func sampleRows(t *object.Thread, self, sample object.Value) (rows [][]object.Value, err error) {
	sniffed, err := t.CallMethod(self, nameSniff, sample)
	if err != nil {
		return nil, err
	}
	d, err := newDialect(t, t.Hold(sniffed), object.Nil)
	if err != nil {
		return nil, err
	}
	lines, err := splitLines(t, sample)
	if err != nil {
		return nil, err
	}
	plain := *d
	plain.quoting = quoteMinimal // so that every field is a str
	r := &reader{lines: t.Hold(t.NewSequenceIterator(lines)), dialect: &plain}
	for range 1 + maxHeaderRows {
		row, err := r.Next(t)
		if err != nil {
			return nil, err
		}
		if row.IsNil() {
			break
		}
		if fields := t.Hold(row).AsList().Items; rows == nil || len(fields) == len(rows[0]) {
			rows = append(rows, fields)
		}
	}
	if rows == nil {
		return nil, t.NewException(object.StopIteration)
	}
	return rows, nil
}

func splitLines(t *object.Thread, sample object.Value) (object.Value, error) {
	s, err := t.StrArg(sample, "sample")
	if err != nil {
		return object.Nil, err
	}
	lines := t.NewList()
	for line := range strings.Lines(s.String()) {
		if err := cmp.Or(lines.Append(t, t.NewStr(line)), t.Tick(8)); err != nil {
			return object.Nil, err
		}
	}
	return lines.Value(), nil
}

func columnKind(t *object.Thread, rows [][]object.Value, column int) (int, error) {
	common := columnUnknown
	for _, row := range rows[1:] {
		kind, err := fieldKind(t, row[column])
		if err != nil || common != columnUnknown && kind != common {
			return columnMixed, err
		}
		common = kind
	}
	return common, t.Tick(1)
}

func fieldKind(t *object.Thread, field object.Value) (int, error) {
	_, err := t.Call(object.ComplexType.Value(), field)
	if object.Catch(err, object.ValueError) != nil {
		return field.AsStr().Len(), nil
	}
	return columnNumeric, err
}
