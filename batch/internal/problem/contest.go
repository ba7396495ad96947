package problem

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// The layouts here keep their tests as pairs of an input and an output: text for a
// program that reads stdin, or JSON for a function.

// liveCodeBenchImports returns what LiveCodeBench runs before each sample. The order decides which pow wins.
func liveCodeBenchImports() (code string) {
	const modules = "string re datetime collections heapq bisect copy math random statistics itertools functools operator io sys json"
	for module := range strings.FieldsSeq(modules + " builtins typing") {
		code += "from " + module + " import *\n"
	}
	return code + "import " + strings.ReplaceAll(modules, " ", ", ") + "\nsys.setrecursionlimit(50000)\n"
}

// appsImports is what APPS runs before each sample, but for numpy.
const appsImports = `import sys, time, itertools, collections, math, fractions, random, heapq
from itertools import accumulate, product, permutations, combinations
from collections import Counter, OrderedDict, deque, defaultdict, ChainMap
from functools import lru_cache
from math import sqrt, sin, cos, tan, ceil, fabs, floor, gcd, exp, log, log2
from typing import List, Tuple
from heapq import *
`

func liveCodeBenchHarness(function string) *harness {
	return &harness{imports: liveCodeBenchImports(), entryPoint: function, isMethod: function != "", tolerance: "0"}
}

func readLiveCodeBench(f fields) (*harness, error) {
	var metadata fields
	if text := unquote(f["metadata"]); len(text) > 0 {
		var err error
		if metadata, err = readFields(text, `"metadata"`); err != nil {
			return nil, err
		}
	}
	h := liveCodeBenchHarness(metadata.text("func_name"))
	for _, name := range []string{"public_test_cases", "private_test_cases"} {
		if err := h.addCases(bytes.TrimSpace(unquote(f[name]))); err != nil {
			return nil, fmt.Errorf("%q: %w", name, err)
		}
	}
	return h, nil
}

func (h *harness) addCases(text []byte) (err error) {
	if len(text) == 0 {
		return nil
	} else if text[0] != '[' {
		if text, err = unpack(text); err != nil {
			return err
		}
		h.inflated += len(text)
	}
	cases, err := readItems(text, "it")
	if err != nil {
		return err
	}
	for _, item := range cases {
		c, err := readFields(item, "a test")
		if err != nil {
			return err
		} else if c.text("testtype") == "functional" && h.entryPoint == "" {
			return errors.New(`a test calls a function, and "metadata" has no "func_name"`)
		} else if err := h.addPair(c["input"], c["output"]); err != nil {
			return err
		}
	}
	return nil
}

// readAPPS also reads the form that LiveCodeBench gives its problems for evaluation, where a function's arguments are in a string.
func readAPPS(f fields) (*harness, error) {
	text := unquote(f["input_output"])
	if len(text) == 0 {
		return &harness{}, nil
	}
	pairs, err := readFields(text, `"input_output"`)
	if err != nil {
		return nil, err
	}
	inputs, inputsErr := readItems(pairs["inputs"], `"inputs"`)
	outputs, outputsErr := readItems(pairs["outputs"], `"outputs"`)
	if err := errors.Join(inputsErr, outputsErr); err != nil {
		return nil, err
	} else if len(inputs) != len(outputs) {
		return nil, fmt.Errorf("it has %d inputs and %d outputs", len(inputs), len(outputs))
	}
	function := pairs.text("fn_name")
	h := &harness{
		imports: appsImports, entryPoint: function, isMethod: function != "", tolerance: "0",
		implied: []impliedImport{{usesNumPy, "import numpy as np"}},
	}
	if function == "" {
		h.imports, h.tolerance = appsImports+"from sys import stdin, stdout\n", "1e-5"
	} else if len(inputs) > 0 && isString(inputs[0]) {
		h = liveCodeBenchHarness(function)
	}
	for i := range inputs {
		if err := h.addPair(inputs[i], outputs[i]); err != nil {
			return nil, err
		}
	}
	return h, nil
}

func (h *harness) addPair(input, output []byte) (err error) {
	var t test
	switch {
	case input == nil || output == nil:
		err = errors.New("it needs an input and an output")
	case h.entryPoint == "":
		t, err = stdinTest(input, output)
	case isString(input):
		t, err = quotedCallTest(input, output)
	default:
		t, err = callTest(input, output)
	}
	if err != nil {
		return fmt.Errorf("test %d: %w", len(h.tests)+1, err)
	}
	h.tests = append(h.tests, t)
	return nil
}

func stdinTest(input, output []byte) (test, error) {
	stdin, inputErr := readLines(input, "the input")
	stdout, outputErr := readLines(output, "the output")
	return test{members: appendText(appendText(nil, "stdin", stdin), "expect_stdout", stdout)}, errors.Join(inputErr, outputErr)
}

// quotedCallTest reads LiveCodeBench's form: a line of JSON for each argument, and the result's JSON in a string.
func quotedCallTest(input, output []byte) (test, error) {
	var arguments [][]byte
	for line := range bytes.Lines(bytes.TrimSpace(unquote(input))) {
		if err := checkValue(line, "an argument"); err != nil {
			return test{}, err
		}
		arguments = append(arguments, line)
	}
	members := appendMember(nil, "arguments", listOf(arguments...))
	output = unquote(output)
	return test{members: appendMember(members, "expect_value", output), calls: true}, checkValue(output, "the output")
}

// callTest reads APPS's form. The result may or may not be wrapped in a list, and a dict whose keys
// all look like integers had integers for keys before it became JSON.
func callTest(input, output []byte) (test, error) {
	arguments, err := readItems(input, "the input")
	if err != nil {
		return test{}, err
	}
	accepted := [][]byte{output}
	if items, _ := readItems(output, "the output"); len(items) > 0 { // it need not be a list
		accepted = append(accepted, items[0])
	}
	t := test{members: appendMember(appendMember(nil, "arguments", input), "expect_one_of", listOf(accepted...)), calls: true}
	call := "%s(*_arguments)"
	if len(arguments) > 0 && hasIntegerKeys(arguments[0]) {
		call = "%s({int(key): value for key, value in _arguments[0].items()}, *_arguments[1:])"
		t.adapter = call
	}
	if slices.ContainsFunc(accepted, hasIntegerKeys) {
		t.adapter = "_result = " + call + "\n{str(key): value for key, value in _result.items()} if isinstance(_result, dict) else _result"
	}
	return t, nil
}

func hasIntegerKeys(value []byte) bool {
	members, _ := readFields(value, "the value") // it need not be an object
	for key := range members {
		if _, err := strconv.Atoi(key); err != nil {
			return false
		}
	}
	return len(members) > 0
}

func listOf(items ...[]byte) []byte {
	return slices.Concat([]byte("["), bytes.Join(items, []byte(",")), []byte("]"))
}
