package problem

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// harness is what a problem does with each of its samples.
type harness struct {
	// imports goes before everything else.
	imports string
	// prompt is the code that a completion continues. stub goes before a sample that is whole by itself.
	prompt, stub string
	// starter is the start of the entry point, for a completion that is only its body.
	starter string
	// lacksPrompt is set if the layout has prompts and this problem has none. promptFault is the stub's syntax error.
	lacksPrompt bool
	promptFault error
	// entryPoint is the expression for what the tests call, if the problem names it.
	entryPoint string
	// isMethod makes entryPoint a method of the class Solution, if the sample has one.
	isMethod bool
	// implied lists further imports that the benchmark makes.
	implied []impliedImport
	// tolerance is that of the benchmark's own comparison, as JSON, if it has one.
	tolerance string
	tests     []test
	// members are further members of the job, each before a comma.
	members []byte
	// inflated is the size of what was decompressed.
	inflated int
}

// test is one test of a job.
type test struct {
	// members are each before a comma.
	members []byte
	// calls is set if the test calls the program's functions.
	calls bool
	// adapter, if it is set, is the test's code, with %s for the entry point.
	adapter string
}

// impliedImport is an import that capy may lack or refuse, and so makes only for a sample that needs it.
type impliedImport struct {
	use       *regexp.Regexp
	statement string
}

// layout reads the problems of one benchmark.
type layout func(fields) (*harness, error)

func layoutOf(f fields) (layout, error) {
	switch {
	case f.has("plus_input"):
		return nil, errors.New(`this is EvalPlus's layout, whose "plus_input" comes without the expected outputs; give HumanEval's or MBPP's own file`)
	case f.has("test_list"):
		return readMBPP, nil
	case isString(f["test"]) && (f.has("complete_prompt") || f.has("code_prompt")):
		return readBigCodeBench, nil
	case isString(f["test"]):
		return readHumanEval, nil
	case f.has("public_test_cases") || f.has("private_test_cases"):
		return readLiveCodeBench, nil
	case f.has("input_output"):
		return readAPPS, nil
	case f.has("tests"):
		return readOwn, nil
	}
	return nil, fmt.Errorf(`the layout is unknown: %s, and a problem needs "test" (HumanEval, BigCodeBench), "test_list" (MBPP), `+
		`"public_test_cases" (LiveCodeBench), "input_output" (APPS) or "tests" (as in a job)`, f.describe())
}

func codeTest(code string) ([]test, error) {
	if strings.TrimSpace(code) == "" {
		return nil, errors.New("it has no tests")
	}
	return []test{{members: appendText(nil, "code", code), calls: true}}, nil
}

// readHumanEval also reads LeetCodeDataset, whose entry point is an expression such as Solution().twoSum.
func readHumanEval(f fields) (h *harness, err error) {
	h = &harness{prompt: f.text("prompt"), entryPoint: f.text("entry_point")}
	// A whole sample still needs the prompt's imports, and the test may need its helpers.
	if h.stub = h.prompt; strings.HasSuffix(strings.TrimSpace(h.prompt), ":") && startsLine(h.prompt, definitionOf(h.entryPoint)) {
		h.stub += "\n    pass"
	}
	h.lacksPrompt = h.prompt == ""
	code := f.text("test")
	if h.entryPoint != "" && startsLine(code, "def check(") && !startsLine(code, "check(") {
		code += "\ncheck(" + h.entryPoint + ")"
	}
	h.tests, err = codeTest(code)
	return h, err
}

var (
	usesSys     = regexp.MustCompile(`\bsys\.`)
	usesOS      = regexp.MustCompile(`\bos\.`)
	usesEnviron = regexp.MustCompile(`(^|[^.\w])environ\b`)
	usesNumPy   = regexp.MustCompile(`\bnp\.`)
)

func readBigCodeBench(f fields) (h *harness, err error) {
	h = &harness{
		prompt: cmp.Or(f.text("complete_prompt"), f.text("code_prompt")), entryPoint: f.text("entry_point"),
		implied: []impliedImport{{usesSys, "import sys"}, {usesOS, "import os"}, {usesEnviron, "from os import environ"}},
	}
	h.stub = cmp.Or(f.text("code_prompt"), h.prompt) + "\n    pass"
	h.imports = h.importsFor(f.text("test"))
	h.tests, err = codeTest(f.text("test"))
	// Without a class to run, the test's __main__ block may be all that checks anything.
	if err == nil && strings.Contains(f.text("test"), "TestCase") {
		h.tests[0].members = appendMember(h.tests[0].members, "test_imported", []byte("true"))
	}
	return h, err
}

func (h *harness) importsFor(code string) (imports string) {
	for _, implied := range h.implied {
		if implied.use.MatchString(code) {
			imports += implied.statement + "\n"
		}
	}
	return imports
}

// readMBPP puts the set-up with the tests, because it may use the sample's classes.
func readMBPP(f fields) (h *harness, err error) {
	var parts []string
	for _, name := range []string{"test_imports", "test_setup_code", "test_list", "test"} {
		value := f[name]
		if inner := unquote(value); checkValue(inner, name) == nil { // a list that is kept in a string
			value = inner
		}
		part, err := readLines(value, `"`+name+`"`)
		if err != nil {
			return nil, err
		} else if name == "test_list" && strings.TrimSpace(part) == "" {
			return nil, errors.New("it has no tests")
		} else if name == "test_list" && strings.HasPrefix(part, "[") {
			return nil, errors.New(`"test_list" is a string that looks like a list, but is not JSON`)
		} else if part != "" {
			parts = append(parts, part)
		}
	}
	code := strings.Join(parts, "\n")
	h = &harness{entryPoint: cmp.Or(f.text("entry_point"), calledFunction(f.text("code"), code))}
	h.tests, err = codeTest(code)
	return h, err
}

var definition = regexp.MustCompile(`(?m)^def +(\w+)`)

// calledFunction returns the function of a reference solution that the tests call, if there is just one.
func calledFunction(reference, tests string) (name string) {
	for _, match := range definition.FindAllStringSubmatch(reference, -1) {
		if regexp.MustCompile(`\b`+match[1]+`\s*\(`).MatchString(tests) && match[1] != name {
			if name != "" {
				return ""
			}
			name = match[1]
		}
	}
	return name
}

// readOwn reads a problem that is a job without its code.
func readOwn(f fields) (*harness, error) {
	h := &harness{entryPoint: f.text("entry_point")}
	for _, name := range []string{"stdin", "inputs", "limits", "exact_stdout", "files"} {
		if f.has(name) {
			h.members = appendMember(h.members, name, f[name])
		}
	}
	items, err := readItems(unquote(f["tests"]), `"tests"`)
	if err != nil {
		return nil, err
	}
	for i, item := range items {
		members, err := readFields(item, fmt.Sprint("test ", i+1))
		if err != nil {
			return nil, err
		} else if len(members) == 0 {
			return nil, fmt.Errorf("test %d is empty", i+1)
		}
		h.tests = append(h.tests, test{
			members: append(item[1:len(item)-1:len(item)-1], ','), calls: members.has("code") || members.has("arguments"),
		})
	}
	return h, nil
}
