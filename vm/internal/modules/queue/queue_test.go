package queue_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/capy/capy"
)

func TestEndlessWaitsAreRefused(t *testing.T) {
	runtime, err := capy.New(capy.Config{})
	if err != nil {
		t.Fatal(err)
	}
	for _, source := range []string{
		"q.get()", "SimpleQueue().get()", "q.put(1); q.put(2)", "q.put(1); q.join()", "q.mutex.acquire(); q.mutex.acquire()",
	} {
		_, err := runtime.RunSource(t.Context(), "from queue import *\nq = Queue(1)\n"+source, capy.Options{})
		var e *capy.Exception
		if !errors.As(err, &e) || e.Type != "RuntimeError" || !strings.Contains(e.Message, "would block forever") {
			t.Errorf("%s gave %v", source, err)
		}
	}
}
