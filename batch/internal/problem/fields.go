package problem

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/internal/clip"
	"github.com/capy/capy/internal/input"
	"github.com/capy/capy/internal/jsontext"
)

// maxLevels leaves room around a value for the lists and objects that hold a test.
const maxLevels = capability.MaxResultDepth + 4

// fields holds the JSON of each member of an object. A null is left out, since a table that
// is exported as JSON has one for each cell that is empty.
//
// encoding/json cannot read these files: Python writes NaN, Infinity and lone surrogates.
type fields map[string][]byte

func readRecord(record *input.Record, what string) (fields, error) {
	if record.Fault != nil {
		return nil, record.Fault
	}
	return readFields(record.Text, "a "+what)
}

func readFields(text []byte, what string) (fields, error) {
	var s jsontext.Scanner
	if s.Reset(text); s.Peek() != '{' {
		return nil, errors.New(what + " must be a JSON object")
	}
	f := fields{}
	for more := s.Open('}'); more; more = s.More('}') {
		key := string(s.Key())
		if value := s.Skip(maxLevels); string(value) != "null" {
			f[key] = value
		}
	}
	if err := s.End(); err != nil {
		return nil, fmt.Errorf("%s is not valid JSON: %w", what, err)
	}
	return f, nil
}

func readItems(text []byte, what string) (items [][]byte, _ error) {
	var s jsontext.Scanner
	if s.Reset(text); s.Peek() != '[' {
		return nil, errors.New(what + " must be a list")
	}
	for more := s.Open(']'); more; more = s.More(']') {
		items = append(items, s.Skip(maxLevels))
	}
	if err := s.End(); err != nil {
		return nil, fmt.Errorf("%s is not valid JSON: %w", what, err)
	}
	return items, nil
}

// checkValue refuses text that is anything but one JSON value, which could add members to a job.
func checkValue(text []byte, what string) error {
	var s jsontext.Scanner
	s.Reset(text)
	s.Skip(maxLevels)
	if err := s.End(); err != nil {
		return fmt.Errorf("%s is not valid JSON: %w", what, err)
	}
	return nil
}

func isString(value []byte) bool { return len(value) > 0 && value[0] == '"' }

// unquote returns what a JSON string holds, and any other value as it is. Data sets often keep JSON in a string.
func unquote(value []byte) []byte {
	if !isString(value) {
		return value
	}
	var s jsontext.Scanner
	s.Reset(value)
	return s.Text()
}

// readLines reads a string, or a list of strings as the lines of one.
func readLines(value []byte, what string) (string, error) {
	if value == nil || isString(value) {
		return string(unquote(value)), nil
	}
	items, err := readItems(value, what)
	lines := make([]string, len(items))
	for i, item := range items {
		lines[i] = string(unquote(item))
	}
	if err != nil || slices.ContainsFunc(items, func(item []byte) bool { return !isString(item) }) {
		return "", errors.New(what + " must be a string or a list of strings")
	}
	return strings.Join(lines, "\n"), nil
}

func (f fields) has(name string) bool { return f[name] != nil }

// text returns the member of this name if it is a string.
func (f fields) text(name string) string {
	if !isString(f[name]) {
		return ""
	}
	return string(unquote(f[name]))
}

func (f fields) names() []string { return slices.Sorted(maps.Keys(f)) }

func (f fields) describe() string {
	if len(f) == 0 {
		return "it has no fields"
	}
	return "its fields are " + clip.Excerpt(strings.Join(f.names(), ", "), 300)
}

// taskID returns the field that names the task, and the name. The id 7 is the same as "7", and as the 7.0 of a data frame.
func (f fields) taskID(what string) (field, id string, _ error) {
	for _, field := range []string{"task_id", "question_id", "problem_id", "task", "id"} {
		switch value := f[field]; {
		case isString(value):
			return field, f.text(field), nil
		case value != nil && (value[0] == '-' || value[0]-'0' <= 9):
			return field, strings.TrimSuffix(string(value), ".0"), nil
		case value != nil:
			return "", "", fmt.Errorf("%q must be a string or a number", field)
		}
	}
	return "", "", fmt.Errorf("the %s has no task_id, question_id, problem_id, task or id; %s", what, f.describe())
}

// appendMember appends a member of an object, and a comma.
func appendMember(dst []byte, name string, value []byte) []byte {
	return append(append(append(jsontext.AppendString(dst, name), ':'), value...), ',')
}

func appendText(dst []byte, name, text string) []byte {
	return append(jsontext.AppendString(append(jsontext.AppendString(dst, name), ':'), text), ',')
}

// closed ends an object or a list that has members, in place of the last comma.
func closed(dst []byte, closer byte) []byte {
	dst[len(dst)-1] = closer
	return dst
}
