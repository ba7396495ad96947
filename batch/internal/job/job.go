package job

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/internal/jsontext"
)

// maxLevels is how deep a member of a job may be: the inputs, and then their values.
const maxLevels = capability.MaxResultDepth + 1

const maxTests = 100_000

// job is a parsed record. Its byte slices are JSON, and but for meta point into the record.
type job struct {
	id, task, limits []byte
	code             string
	hasCode          bool
	stopAtFailure    bool
	// inputs, stdin and exactStdout hold for each test that does not change them.
	inputs      []byte
	stdin       string
	exactStdout bool
	tolerance   *tolerance
	tests       []test
	// checker is the source of a function that judges each answer.
	checker string
	// toleranceText and checkerText are not read until it is known that the job has tests.
	toleranceText, checkerText []byte
	// files is nil unless the job grants files.
	files       map[string][]byte
	returnFiles bool
	// hasTests is set if the job has, or seems meant to have, tests.
	hasTests bool
	// strayTests names a member that would be handed back unread, and that looks like tests.
	strayTests string
	// asked is what the submitter allows this job, if it runs elsewhere.
	asked *asked
	// meta has the unknown members, each after a comma.
	meta []byte
}

// test is one run of a job's program, and what is expected of it.
type test struct {
	id   []byte
	code string
	// entryPoint is the expression for the function under test.
	entryPoint                 string
	isImported, isTestImported bool
	// The rest are nil where the test leaves them out.
	inputs       []byte
	arguments    []byte
	tolerance    *tolerance
	stdin        *string
	exactStdout  *bool
	expectStdout *string
	// expectValues holds the values that are right.
	expectValues [][]byte
}

// argumentsName is the global that holds a test's arguments.
const argumentsName = "_arguments"

func (t *test) needsValue() bool {
	return t.expectValues != nil || t.arguments != nil && t.expectStdout == nil
}

func (t *test) stdinIn(j *job) string { return *cmp.Or(t.stdin, &j.stdin) }

func (t *test) inputsIn(j *job) []byte {
	inputs := mergeObjects(j.inputs, t.inputs)
	if t.arguments == nil {
		return inputs
	}
	return mergeObjects(inputs, slices.Concat([]byte(`{"`+argumentsName+`":`), t.arguments, []byte("}")))
}

// parseObject gives each key to member, which reads the value. After a fault
// it still reads what it can, so that the result has its id.
func parseObject(s *jsontext.Scanner, text []byte, what string, member func(key []byte) error) (fault error) {
	if s.Reset(text); s.Peek() != '{' {
		return cmp.Or(s.Err(), errors.New("a "+what+" must be a JSON object"))
	}
	for more := s.Open('}'); more; more = s.More('}') {
		if err := member(s.Key()); fault == nil {
			fault = err
		}
	}
	if err := s.End(); err != nil {
		return errors.New("invalid JSON: " + err.Error())
	}
	return fault
}

func (j *job) parse(s *jsontext.Scanner, text []byte) error {
	err := parseObject(s, text, "job", func(key []byte) error { return j.member(s, key) })
	if err == nil && !j.hasCode {
		return errors.New(`the job has no "code"`)
	} else if err == nil && j.returnFiles && j.hasTests {
		return errors.New(`"return_files" cannot go with "tests", since each test has files of its own`)
	} else if err == nil && j.task != nil && !j.hasTests && j.strayTests != "" {
		return misplaced(j.strayTests)
	} else if err == nil {
		return j.readJudging(s)
	}
	return err
}

// readJudging reads the members that say how tests are judged. Without tests, they are handed back like any other.
func (j *job) readJudging(s *jsontext.Scanner) (err error) {
	if !j.hasTests {
		j.handBack("tolerance", j.toleranceText)
		j.handBack("checker", j.checkerText)
		return nil
	}
	if j.tolerance, err = readTolerance(j.toleranceText); err == nil && j.checkerText != nil {
		s.Reset(j.checkerText)
		j.checker, _, err = readString(s, "checker")
	}
	for i, t := range j.tests {
		if err == nil && t.arguments != nil && t.expectValues == nil && t.expectStdout == nil && t.code == t.call() && j.checker == "" {
			err = fmt.Errorf(`test %d has "arguments" and expects nothing, so any answer would pass`, i+1)
		}
	}
	return err
}

func (j *job) handBack(key string, value []byte) {
	if value != nil {
		j.meta = appendCompact(append(jsontext.AppendString(append(j.meta, ','), key), ':'), value)
	}
}

func (t *test) call() string { return t.entryPoint + "(*" + argumentsName + ")" }

// parseRow takes an object as the inputs, and its "id" as the job's too.
func (j *job) parseRow(s *jsontext.Scanner, text []byte) error {
	j.inputs = text
	return parseObject(s, text, "row", func(key []byte) error {
		isID := string(key) == "id"
		if value := s.Skip(maxLevels); isID {
			j.id = value
		}
		return nil
	})
}

func (j *job) member(s *jsontext.Scanner, key []byte) (err error) {
	switch string(key) {
	case "id":
		j.id, err = readStrict(s, "id")
	case "code":
		j.hasCode = true
		j.code, err = readRequired(s, "code")
	case "stdin":
		j.stdin, _, err = readString(s, "stdin")
	case "inputs":
		j.inputs, err = readObject(s, "inputs")
	case "files":
		j.files, err = readFiles(s)
	case "return_files":
		j.returnFiles, _, err = readBool(s, "return_files")
	case "limits":
		j.limits, err = readObject(s, "limits")
	case "task":
		if j.task, err = readStrict(s, "task"); string(j.task) == "null" {
			j.task = nil
		}
	case "stop_at_failure":
		j.stopAtFailure, _, err = readBool(s, "stop_at_failure")
	case "exact_stdout":
		j.exactStdout, _, err = readBool(s, "exact_stdout")
	case "tolerance":
		j.toleranceText = s.Skip(maxLevels)
	case "checker":
		j.checkerText = s.Skip(maxLevels)
	case "tests":
		j.hasTests = true
		j.tests, err = readTests(s)
	default:
		switch name := strings.ToLower(strings.TrimSpace(string(key))); {
		case name == "test" || name == "tests" || strings.HasPrefix(name, "expect_"):
			j.hasTests, err = true, misplaced(string(key))
		case slices.Contains(testsElsewhere(), strings.ReplaceAll(name, "_", "")):
			j.strayTests = string(key)
		}
		name := string(key) // reading the value reuses the key's buffer
		j.handBack(name, s.Skip(maxLevels))
	}
	return err
}

// testsElsewhere lists, without underscores, the fields under which data sets keep their tests. Beside
// "tests" they are handed back like any other. In its place, every sample of a task would pass.
func testsElsewhere() []string {
	return []string{"testlist", "testcases", "testcode", "unittests", "assertions", "expectedoutput", "expectedstdout"}
}

func misplaced(key string) error {
	return fmt.Errorf(`%.40q is not a field of a job, so nothing would check it; write "tests": [{"code": ...}] or "tests": [{"expect_stdout": ...}]`, key)
}

func readTests(s *jsontext.Scanner) (tests []test, fault error) {
	if s.Peek() != '[' {
		s.Skip(maxLevels)
		return nil, mustBe("tests", "a list")
	}
	var inner jsontext.Scanner
	for more := s.Open(']'); more; more = s.More(']') {
		if text := s.Skip(maxLevels + 1); fault == nil {
			var t test
			if err := t.parse(&inner, text); err != nil {
				fault = fmt.Errorf("test %d: %w", len(tests)+1, err)
			}
			if tests = append(tests, t); len(tests) > maxTests {
				fault = fmt.Errorf("a job may have at most %d tests", maxTests)
			}
		}
	}
	if len(tests) == 0 {
		return []test{}, errors.New(`"tests" is empty, so any program would pass`)
	}
	return tests, fault
}

func (t *test) parse(s *jsontext.Scanner, text []byte) error {
	err := parseObject(s, text, "test", func(key []byte) error { return t.member(s, key) })
	if err != nil || t.arguments == nil || t.code != "" {
		return err
	} else if t.entryPoint == "" {
		return errors.New(`"arguments" needs an "entry_point" to call`)
	}
	t.code = t.call()
	return nil
}

func (t *test) member(s *jsontext.Scanner, key []byte) (err error) {
	switch name := string(key); name {
	case "id":
		t.id, err = readStrict(s, name)
	case "code":
		t.code, err = readRequired(s, name)
	case "inputs":
		t.inputs, err = readObject(s, name)
	case "stdin":
		t.stdin, err = optional(readString(s, name))
	case "exact_stdout":
		t.exactStdout, err = optional(readBool(s, name))
	case "expect_stdout":
		t.expectStdout = new("")
		*t.expectStdout, err = readRequired(s, name)
	case "expect_value":
		t.expectValues = make([][]byte, 1)
		t.expectValues[0], err = readStrict(s, name)
	case "expect_one_of":
		t.expectValues, err = readValues(s, name)
	case "entry_point":
		t.entryPoint, _, err = readString(s, name)
	case "test_imported":
		t.isTestImported, _, err = readBool(s, name)
	case "imported":
		t.isImported, _, err = readBool(s, name)
	case "tolerance":
		t.tolerance, err = readTolerance(s.Skip(maxLevels))
	case "arguments":
		if t.arguments = s.Skip(maxLevels); !bytes.HasPrefix(t.arguments, []byte("[")) {
			err = mustBe(name, "a list")
		}
	default: // a misspelt expectation would let any program pass
		s.Skip(maxLevels)
		err = fmt.Errorf("unknown field %.40q; a test may have id, stdin, inputs, code, entry_point, arguments, imported, test_imported, "+
			"expect_stdout, expect_value, expect_one_of, exact_stdout and tolerance", name)
	}
	return err
}

// readValues reads a list that is not empty.
func readValues(s *jsontext.Scanner, name string) (values [][]byte, _ error) {
	list, err := readStrict(s, name)
	if err == nil && bytes.HasPrefix(list, []byte("[")) {
		for _, item := range partsOf(list) {
			values = append(values, item.value)
		}
	}
	if values == nil {
		return nil, cmp.Or(err, mustBe(name, "a list that is not empty"))
	}
	return values, nil
}

func optional[T any](value T, isGiven bool, err error) (*T, error) {
	if !isGiven {
		return nil, err
	}
	return &value, err
}

func mustBe(name, kind string) error { return fmt.Errorf("%q must be %s", name, kind) }

// skipNull skips a value that is not of the wanted kind, which is a fault unless it is null.
func skipNull(s *jsontext.Scanner, name, kind string) error {
	if string(s.Skip(maxLevels)) == "null" {
		return nil
	}
	return mustBe(name, kind)
}

func readString(s *jsontext.Scanner, name string) (text string, isGiven bool, err error) {
	if s.Peek() != '"' {
		return "", false, skipNull(s, name, "a string")
	}
	return string(s.Text()), true, nil
}

// readRequired is readString where null, as a failed join leaves it, must not pass for absence.
func readRequired(s *jsontext.Scanner, name string) (string, error) {
	text, isGiven, _ := readString(s, name)
	if !isGiven {
		return "", mustBe(name, "a string")
	}
	return text, nil
}

func readBool(s *jsontext.Scanner, name string) (value, isGiven bool, err error) {
	if first := s.Peek(); first != 't' && first != 'f' {
		return false, false, skipNull(s, name, "true or false")
	}
	return string(s.Skip(0)) == "true", true, nil
}

func readObject(s *jsontext.Scanner, name string) ([]byte, error) {
	if s.Peek() != '{' {
		return nil, skipNull(s, name, "an object")
	}
	return s.Skip(maxLevels), nil
}

// readStrict reads any value that is JSON by the standard.
func readStrict(s *jsontext.Scanner, name string) ([]byte, error) {
	first := s.Peek()
	value := s.Skip(maxLevels)
	if isPlain := first == '"' || first-'0' <= 9; !isPlain && !json.Valid(value) {
		return nil, fmt.Errorf("%q cannot hold NaN or Infinity", name)
	}
	return value, nil
}
