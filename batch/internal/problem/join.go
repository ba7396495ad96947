package problem

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/capy/capy/internal/input"
)

// maxInflated bounds the decompressed tests that are kept for later samples. The latest problem's are kept in any case.
const maxInflated = 64 << 20

// Joiner reads samples, and yields a job for each. It is not safe for concurrent use.
type Joiner struct {
	set     *Set
	samples *input.Reader
	// hasTolerance is set if the batch has one, which then replaces a layout's.
	hasTolerance bool
	// checkSyntax returns the syntax error of a source, if it has one.
	checkSyntax func(source string) error

	harnesses map[*problem]prepared
	inflated  int

	record input.Record
	sample sample
	index  int
}

// prepared is a problem's harness, or why it has none.
type prepared struct {
	*harness
	fault error
}

// sample is a record of the samples file, which may have several programs.
type sample struct {
	problem *problem
	// task and extras are JSON: the task's id, and an object of the fields that are handed back.
	task, extras []byte
	// texts holds the JSON of the programs that have no job yet.
	texts        [][]byte
	isCompletion bool
	fault        error
}

// Join returns the jobs for the samples that a reader yields.
func Join(s *Set, samples *input.Reader, hasTolerance bool, checkSyntax func(source string) error) *Joiner {
	return &Joiner{set: s, samples: samples, hasTolerance: hasTolerance, checkSyntax: checkSyntax, harnesses: map[*problem]prepared{}}
}

// Err returns what ended the samples, unless that was their end.
func (j *Joiner) Err() error { return j.samples.Err() }

// Next fills job, and reports whether there was another. With a fault, its text still says which sample it is.
func (j *Joiner) Next(job *input.Record) bool {
	s := &j.sample
	if len(s.texts) == 0 {
		if !j.samples.Next(&j.record) {
			return false
		}
		*s = sample{texts: [][]byte{nil}}
		s.fault = s.read(&j.record, j.set)
	}
	text := appendMember(append(job.Text[:0], '{'), "id", strconv.AppendInt(nil, int64(j.index), 10))
	if s.task != nil {
		text = appendMember(text, "task", s.task)
	}
	if s.extras != nil {
		text = appendMember(text, "sample", s.extras)
	}
	h := prepared{fault: s.fault}
	if h.fault == nil {
		h = j.prepare(s.problem)
	}
	var code string
	if h.fault == nil {
		code, h.fault = j.program(h.harness)
	}
	if h.fault == nil {
		text = appendJob(text, h.harness, code)
	} else {
		text = appendMember(text, "tests", []byte("[]"))
	}
	*job = input.Record{Index: j.index, Line: j.record.Line, Text: closed(text, '}'), Fault: h.fault}
	j.index, s.texts = j.index+1, s.texts[1:]
	return true
}

func (s *sample) read(record *input.Record, set *Set) error {
	f, err := readRecord(record, "sample")
	if err != nil {
		return err
	}
	idField, id, err := f.taskID("sample")
	if err != nil {
		return err
	}
	// An unknown id names no task, so it stays out of pass@k and comes back with the other fields.
	used := []string{"solution", "completion"}
	var unknown error
	if s.problem, unknown = set.find(id); unknown == nil {
		s.task, used = s.problem.id, append(used, idField)
	}
	switch {
	case f.has("solution") || f.has("completion"):
		s.isCompletion = !f.has("solution")
		if s.texts[0] = f["solution"]; s.isCompletion {
			s.texts[0] = f["completion"]
		}
		s.extras = extrasOf(f, used...)
	case f.has("code_list"):
		texts, err := readItems(unquote(f["code_list"]), `"code_list"`)
		if len(texts) == 0 {
			return cmp.Or(err, errors.New(`"code_list" is empty`))
		}
		s.texts = texts
	default:
		return errors.New(`the sample has no "completion", "solution" or "code_list"; ` + f.describe())
	}
	if slices.ContainsFunc(s.texts, func(text []byte) bool { return !isString(text) }) {
		return errors.New(`"completion" and "solution" must be strings, and "code_list" a list of strings`)
	}
	return unknown
}

// extrasOf returns an object of the fields but those that were used, or nil if there are none.
func extrasOf(f fields, used ...string) []byte {
	object := []byte("{")
	for _, name := range f.names() {
		if !slices.Contains(used, name) {
			object = appendMember(object, name, f[name])
		}
	}
	if len(object) == 1 {
		return nil
	}
	return closed(object, '}')
}

func (j *Joiner) prepare(p *problem) prepared {
	if known, isKnown := j.harnesses[p]; isKnown {
		return known
	}
	if j.inflated > maxInflated {
		clear(j.harnesses)
		j.inflated = 0
	}
	h, err := p.layout(p.fields)
	if err == nil && len(h.tests) == 0 {
		err = errors.New("it has no tests")
	}
	if err != nil {
		j.harnesses[p] = prepared{fault: fmt.Errorf("the problem at line %d of its file cannot be used: %w", p.line, err)}
		return j.harnesses[p]
	}
	if h.isMethod {
		h.starter = p.text("starter_code")
	}
	if h.prompt != "" {
		h.promptFault = j.checkSyntax(h.stub)
	}
	defaults := fields{"stop_at_failure": []byte("true")}
	if h.tolerance != "" && !j.hasTolerance {
		defaults["tolerance"] = []byte(h.tolerance)
	}
	for _, name := range []string{"stop_at_failure", "tolerance", "checker"} {
		if p.has(name) {
			h.members = appendMember(h.members, name, p.fields[name])
		} else if defaults.has(name) {
			h.members = appendMember(h.members, name, defaults[name])
		}
	}
	j.harnesses[p], j.inflated = prepared{harness: h}, j.inflated+h.inflated
	return j.harnesses[p]
}

// program returns the source of the sample's next program, unless a syntax error in that may be the problem's fault.
func (j *Joiner) program(h *harness) (string, error) {
	isPython := func(code string) bool { return j.checkSyntax(code) == nil }
	code := codeIn(strings.TrimPrefix(string(unquote(j.sample.texts[0])), "\ufeff"), h.likeness, isPython)
	if j.sample.isCompletion {
		code = h.withStarter(code, isPython)
	}
	if h.lacksPrompt && j.sample.isCompletion && strings.HasPrefix(code, "    ") && !h.isAnswer(code) {
		return "", errors.New(`the completion is the body of a function, and its problem has no "prompt" to start one`)
	}
	source := h.program(j.set.preamble, code, j.sample.isCompletion)
	// A prompt may stop in the middle of a statement, so its own error is not enough.
	if h.promptFault != nil && j.checkSyntax(source) != nil {
		return "", fmt.Errorf("the problem's prompt is not Python, by itself or with this sample: %w", h.promptFault)
	}
	return source, nil
}

// appendJob appends the members that make a job of a program.
func appendJob(dst []byte, h *harness, code string) []byte {
	entryPoint := h.entryPoint
	if h.isMethod && startsLine(code, "class Solution") {
		entryPoint = "Solution()." + entryPoint
	}
	dst = append(append(appendText(dst, "code", code), h.members...), `"tests":[`...)
	for _, t := range h.tests {
		if dst = append(dst, '{'); t.calls {
			dst = appendMember(dst, "imported", []byte("true"))
		}
		if t.calls && entryPoint != "" {
			dst = appendText(dst, "entry_point", entryPoint)
		}
		if t.adapter != "" {
			dst = appendText(dst, "code", strings.Replace(t.adapter, "%s", entryPoint, 1))
		}
		dst = append(closed(append(dst, t.members...), '}'), ',')
	}
	return append(closed(dst, ']'), ',')
}
