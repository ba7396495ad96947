package job

import (
	"cmp"
	"context"
	"fmt"
	"time"
	"unicode/utf8"

	"github.com/capy/capy/internal/jsontext"
	"github.com/capy/capy/internal/report"
	"github.com/capy/capy/vm"
)

const (
	// maxShown bounds each text in a test's result, since a job may have many tests.
	maxShown = 4096
	// maxEvidence is the size of a job's test results past which the rest give only their reason.
	maxEvidence = 1 << 20
)

// verdict is how a test ended.
type verdict struct {
	result  vm.Result
	failure *report.Failure
	// reason is empty for a pass.
	reason, detail string
}

// grade compiles a job's program, and runs each of its tests. The job's failure is the first run's that had one.
func grade(ctx context.Context, rt *vm.Runtime, j *job) (end ending) {
	began := time.Now()
	program, err := rt.Compile(ctx, "<string>", j.code)
	end.failure, end.tests = report.Describe(err), []byte("[")
	for i := range j.tests {
		end.tests = append(end.tests, '{')
		if id := j.tests[i].id; id != nil {
			end.tests = append(appendCompact(append(end.tests, `"id":`...), id), ',')
		}
		if err != nil || ctx.Err() != nil || j.stopAtFailure && end.failed > 0 {
			end.failed++
			end.tests = append(end.tests, `"passed":false,"reason":"skipped"},`...)
			continue
		}
		v := j.tests[i].run(ctx, rt, program, j)
		if v.reason != "" {
			end.failed++
		}
		end.failure = cmp.Or(end.failure, v.failure)
		end.result.Ops += v.result.Ops
		end.tests = append(v.appendMembers(end.tests, len(end.tests) > maxEvidence), "},"...)
	}
	end.tests[len(end.tests)-1] = ']'
	end.result.Duration = time.Since(began)
	return end
}

func (t *test) run(ctx context.Context, rt *vm.Runtime, program *vm.Program, j *job) (v verdict) {
	stdout := newComparer(t.expectStdout, *cmp.Or(t.exactStdout, new(j.exactStdout)))
	options := runOptions(mergeObjects(j.inputs, t.inputs), *cmp.Or(t.stdin, new(j.stdin)))
	options.Stdout, options.Repr = stdout, t.expectValue != nil
	if t.expectValue == nil {
		options.Value = vm.NoValue
	}
	var err error
	if t.code != "" {
		options.Then, err = rt.Compile(ctx, "<test>", t.code)
	}
	if err == nil {
		v.result, err = rt.Run(ctx, program, options)
	}
	v.failure = report.Describe(err)
	v.reason, v.detail = t.judge(&v, stdout)
	v.result.Stdout = string(stdout.head)
	v.shorten(rt.Limits().MaxOutput)
	return v
}

func (t *test) judge(v *verdict, stdout *comparer) (reason, detail string) {
	switch {
	case v.failure != nil:
		return string(v.failure.Status), ""
	case v.result.Final && t.code != "":
		return "final_answer", "final_answer ended the run before the test's code had finished"
	case !stdout.matches():
		return "stdout", stdout.difference()
	case t.expectValue == nil:
	case v.result.JSON == nil:
		return "value", "JSON cannot hold the value, so it cannot be compared"
	case canonical(v.result.JSON) != canonical(t.expectValue):
		const most = 200
		return "value", fmt.Sprintf("expected %s but got %s",
			excerpt(string(appendCompact(nil, t.expectValue)), most), excerpt(string(v.result.JSON), most))
	}
	return "", ""
}

func (v *verdict) shorten(maxOutput int) {
	r := &v.result
	if len(r.JSON) > maxShown {
		r.JSON = nil
	}
	for _, text := range []*string{&r.Stdout, &r.Stderr, &r.Repr} {
		kept := head(*text, lower(maxShown, maxOutput))
		*text, r.Truncated = kept, r.Truncated || len(kept) < len(*text)
	}
	if f := v.failure; f != nil {
		f.Message, f.Traceback = excerpt(f.Message, maxShown), excerpt(f.Traceback, maxShown)
	}
}

func (v *verdict) appendMembers(dst []byte, isBrief bool) []byte {
	if v.reason == "" {
		return append(dst, `"passed":true`...)
	}
	dst = jsontext.AppendString(append(dst, `"passed":false,"reason":`...), v.reason)
	if isBrief {
		return dst
	} else if v.detail != "" {
		dst = jsontext.AppendString(append(dst, `,"detail":`...), v.detail)
	}
	return report.AppendMembers(append(dst, ','), &v.result, v.failure)
}

// head returns the whole characters in the first size bytes of text.
func head(text string, size int) string {
	if len(text) <= size {
		return text
	}
	for size > 0 && !utf8.RuneStart(text[size]) {
		size--
	}
	return text[:size]
}

func excerpt(text string, size int) string {
	if len(text) <= size {
		return text
	}
	return head(text, size) + "..."
}
