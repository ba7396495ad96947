package natsq

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/capy/capy"
	"github.com/capy/capy/batch"
	"github.com/capy/capy/capability"
)

// cluster is a server on loopback, whose queue redelivers quickly.
type cluster struct {
	*testing.T
	options server.Options
	server  *server.Server
	link    *link
	// changes counts the starts and stops, so it is odd while the server is up.
	changes atomic.Int64
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newCluster(t *testing.T) *cluster {
	t.Parallel()
	c := newServer(t, "")
	c.open()
	return c
}

// newServer starts a server that has no queue yet. config is the text of its configuration file.
func newServer(t *testing.T, config string) *cluster {
	c := &cluster{T: t}
	if err := c.options.ProcessConfigString(config + "\nmax_payload: 65536"); err != nil {
		t.Fatal(err)
	}
	c.options.Host, c.options.Port, c.options.NoSigs = "127.0.0.1", server.RANDOM_PORT, true
	c.options.JetStream, c.options.StoreDir = true, t.TempDir()
	c.start()
	t.Cleanup(c.stop)
	return c
}

func (c *cluster) open() {
	c.link = must(c.queue().open(c.Context()))
	c.editWorkers(func(config *jetstream.ConsumerConfig) { config.AckWait = 400 * time.Millisecond })
}

// editWorkers makes the consumer again, since some of its settings cannot be updated.
func (c *cluster) editWorkers(edit func(*jetstream.ConsumerConfig)) {
	config := must(c.link.jobs.Consumer(c.Context(), workersConsumer)).CachedInfo().Config
	edit(&config)
	if err := c.link.jobs.DeleteConsumer(c.Context(), workersConsumer); err != nil {
		c.Fatal(err)
	}
	must(c.link.jobs.CreateConsumer(c.Context(), config))
}

func (c *cluster) start() {
	c.server = must(server.NewServer(c.options.Clone()))
	if c.server.Start(); !c.server.ReadyForConnections(time.Minute) {
		c.Fatal("the server did not start")
	}
	if c.changes.Load() == 0 {
		c.options.Port = c.server.Addr().(*net.TCPAddr).Port
	}
	c.changes.Add(1)
}

func (c *cluster) stop() {
	c.changes.Add(1)
	c.server.Shutdown()
	c.server.WaitForShutdown()
}

func (c *cluster) queue() Queue {
	queue := must(c.connect())
	c.Cleanup(queue.Conn.Close)
	return queue
}

func (c *cluster) connect() (Queue, error) {
	url := fmt.Sprint("nats://127.0.0.1:", c.options.Port)
	conn, err := nats.Connect(url, nats.MaxReconnects(-1), nats.ReconnectWait(20*time.Millisecond))
	return Queue{Conn: conn}, err
}

// serve starts a worker. When a job calls hook(n), it dies if dies(n) says so, and another takes its place.
func (c *cluster) serve(dies func(n int) bool) (stop func()) {
	ctx, cancel := context.WithCancel(c.Context())
	var group sync.WaitGroup
	group.Go(func() {
		for ctx.Err() == nil {
			before := c.changes.Load()
			if err := c.work(ctx, dies); err != nil && before%2 == 1 && c.changes.Load() == before {
				c.Error(err)
				return
			} else if err != nil {
				time.Sleep(10 * time.Millisecond) // it was still starting when the server went away
			}
		}
	})
	stop = func() { cancel(); group.Wait() }
	c.Cleanup(stop)
	return stop
}

// work is one life of a worker.
func (c *cluster) work(ctx context.Context, dies func(n int) bool) error {
	queue, err := c.connect()
	if err != nil {
		return err
	}
	defer queue.Conn.Close()
	rt := newRuntime(capy.Config{}, func(n int) {
		if dies != nil && dies(n) {
			queue.Conn.Close()
		}
	})
	if err := queue.Serve(ctx, rt, 2); !queue.Conn.IsClosed() {
		return err
	}
	return nil
}

func newRuntime(config capy.Config, hook func(int)) *capy.Runtime {
	config.Tools = []capy.Tool{{Name: "hook", Func: hook}}
	return must(capy.New(config))
}

type runFunc = func(context.Context, *capy.Runtime, io.Reader, io.Writer, batch.Options) (batch.Summary, error)

// hang is long enough for any batch here that ends at all.
const hang = time.Minute

var durations = regexp.MustCompile(`,"duration_us":\d+`)

func (c *cluster) results(run runFunc, config capy.Config, jobs string, options batch.Options) string {
	var out strings.Builder
	ctx, cancel := context.WithTimeout(c.Context(), hang)
	defer cancel()
	if _, err := run(ctx, newRuntime(config, func(int) {}), strings.NewReader(jobs), &out, options); err != nil {
		c.Error(err)
	}
	return durations.ReplaceAllString(out.String(), "")
}

// expectLocalResults checks that the queue gives just what a batch in process does.
func (c *cluster) expectLocalResults(jobs string, options batch.Options) {
	got, want := c.results(c.queue().Run, capy.Config{}, jobs, options), c.results(batch.Run, capy.Config{}, jobs, options)
	if got != want {
		c.Errorf("got %d lines, want %d\n%.500s", strings.Count(got, "\n"), strings.Count(want, "\n"), got)
	}
}

func numbered(count int, code string) string {
	var jobs strings.Builder
	for n := range count {
		fmt.Fprintf(&jobs, `{"id": "a.> *\r\n%d", "code": %q, "inputs": {"n": %[1]d}}`+"\n", n, code)
	}
	return jobs.String()
}

func TestWorkerDiesAndServerRestarts(t *testing.T) {
	c := newCluster(t)
	var hasDied atomic.Bool
	reached, restarted := make(chan struct{}), make(chan struct{})
	announce := sync.OnceFunc(func() { close(reached) })
	dies := func(n int) bool {
		if n == 1200 {
			announce()
			<-restarted
		}
		return n == 300 && !hasDied.Swap(true)
	}
	c.serve(dies)
	c.serve(dies)
	var group sync.WaitGroup
	group.Go(func() { c.expectLocalResults(numbered(2500, "hook(n); n * n"), batch.Options{Workers: 4}) })
	<-reached
	c.stop()
	c.start()
	close(restarted)
	if group.Wait(); !hasDied.Load() {
		t.Error("no worker died")
	}
}

func TestServerLosesTheJobs(t *testing.T) {
	c := newCluster(t)
	var group sync.WaitGroup
	group.Go(func() { c.expectLocalResults(numbered(1, "n"), batch.Options{}) })
	for must(c.link.jobs.Info(t.Context())).State.Msgs == 0 {
		time.Sleep(time.Millisecond)
	}
	if err := c.link.jobs.Purge(t.Context()); err != nil {
		t.Fatal(err)
	}
	c.serve(nil)
	group.Wait()
}

func TestOnlyTheJobThatKillsWorkersIsGivenUp(t *testing.T) {
	newCluster(t).expectOnlyTheKillerGivenUp()
}

func (c *cluster) expectOnlyTheKillerGivenUp() {
	c.serve(func(n int) bool { return n == 30 })
	jobs, options := numbered(60, "hook(n); n"), batch.Options{Workers: 3}
	want := strings.Split(c.results(batch.Run, capy.Config{}, jobs, options), "\n")
	want[30] = `{"id":"a.> *\r\n30","status":"internal","stdout":"","error":{"type":"WorkerLost","message":"the workers that took the job kept dying"},"ops":0}`
	if got := c.results(c.queue().Run, capy.Config{}, jobs, options); got != strings.Join(want, "\n") {
		c.Error(got)
	}
}

func TestLongJobRunsOnce(t *testing.T) {
	c := newCluster(t)
	var runs atomic.Int32
	for range 2 {
		c.serve(func(int) bool { runs.Add(1); time.Sleep(1400 * time.Millisecond); return false })
	}
	// Without signs of life it would be given up, after more runs than this.
	if c.expectLocalResults(numbered(1, "hook(n)"), batch.Options{}); runs.Load() > maxChunkTries {
		t.Errorf("it ran %d times", runs.Load())
	}
}

func TestStoppedWorkerHandsItsJobBack(t *testing.T) {
	c := newCluster(t)
	started := make(chan struct{}, 1)
	stop := c.serve(func(int) bool { started <- struct{}{}; return false })
	var group sync.WaitGroup
	group.Go(func() { c.expectLocalResults(numbered(1, "import time; hook(n); time.sleep(0.3)"), batch.Options{}) })
	<-started
	stop()
	c.serve(nil)
	group.Wait()
}

func TestBatchesDoNotMixAndLeaveNothing(t *testing.T) {
	c := newCluster(t)
	c.serve(nil)
	var group sync.WaitGroup
	for _, code := range []string{"n", "-n", "1 / (n % 3)"} {
		group.Go(func() { c.expectLocalResults(numbered(600, code)+"{\n", batch.Options{Resumable: true}) })
	}
	rows := batch.Options{Program: must(newRuntime(capy.Config{}, func(int) {}).Compile(t.Context(), "rows.py", "int(a)"))}
	c.expectLocalResults("a\n1\nx\n1,2\n", rows)
	c.expectLocalResults(`{"code": "s * 2", "inputs": {"s": "`+strings.Repeat("x", 300<<10)+`"}}`, batch.Options{})
	group.Wait()
	if info := must(must(c.link.js.Stream(t.Context(), "capy_default_results")).Info(t.Context())); info.State.Consumers > 0 {
		t.Errorf("left %+v", info.State)
	}
	if state := must(c.link.js.Stream(t.Context(), objectStream)).CachedInfo().State; state.Msgs > 0 {
		t.Errorf("left %+v", state)
	}
}

func TestWorkerIsACeiling(t *testing.T) {
	c := newCluster(t)
	c.serve(nil)
	jobs := `{"code": "len.__doc__"}
{"code": "eval('1')"}
{"code": "import re"}
{"code": "len('x' * 300_000_000)"}
{"code": "for _ in range(10**6): pass"}`
	statuses := func(rules capability.Rules, limits capability.Limits) string {
		text := c.results(c.queue().Run, capy.Config{Policy: capability.NewPolicy(rules), Limits: &limits}, jobs, batch.Options{})
		return regexp.MustCompile(`{"status":"(\w+)".*\n`).ReplaceAllString(text, "$1 ")
	}
	all := []string{capability.All}
	if got := statuses(capability.Rules{Imports: all, AllowBuiltins: all, DunderAttributes: all}, capability.Limits{}); got != "denied denied ok limit ok " {
		t.Errorf("raising gives %s", got)
	}
	if got := statuses(capability.Rules{}, capability.Limits{MaxOps: 1e5}); got != "denied denied denied limit limit " {
		t.Errorf("lowering gives %s", got)
	}
}

func TestPipeServesAsARequestLoop(t *testing.T) {
	c := newCluster(t)
	c.serve(nil)
	jobs, requests := io.Pipe()
	replies, results := io.Pipe()
	go func() {
		_, err := c.queue().Run(t.Context(), newRuntime(capy.Config{}, func(int) {}), jobs, results, batch.Options{})
		_ = results.CloseWithError(err)
	}()
	reader := bufio.NewReader(replies)
	for i := range 10 {
		must(fmt.Fprintf(requests, `{"code": "%d"}`+"\n", i))
		if line := must(reader.ReadString('\n')); !strings.Contains(line, fmt.Sprintf(`"value":%d,`, i)) {
			t.Fatal(line)
		}
	}
	_ = requests.Close()
	must(io.ReadAll(reader))
}

func TestQueueNameCannotChangeASubject(t *testing.T) {
	for _, name := range []string{"a.b", ">", "a b", "a_b", strings.Repeat("a", 33)} {
		if err := (Queue{Name: name}).Serve(t.Context(), nil, 1); !strings.Contains(fmt.Sprint(err), "queue's name") {
			t.Errorf("%q: %v", name, err)
		}
	}
}
