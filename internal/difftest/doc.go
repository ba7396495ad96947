// Package difftest compares capy with CPython, which $CAPY_PYTHON names.
//
// calls.py draws random library calls from the grammars in testdata, and
// programs.py random whole programs. Both are seeded. A quick round runs by default:
//
//	go test ./internal/difftest
//	go test ./internal/difftest -run Calls -calls 100000 -seed 7
//	go test ./internal/difftest -run Programs -programs 20000 -save /tmp/differences
//
// testdata/names.txt records CPython's public names, so the test of
// docs/python.md needs no CPython. -run Names -record renews it.
package difftest
