// Command approval is a service that runs a model's code, and holds each refund until a person approves it.
// It keeps nothing in memory between requests, so it can be stopped at any time and an approval still goes through.
//
//	go run ./examples/approval -dir /tmp/shop
//	curl localhost:8080/chats/ada/steps -d 'import asyncio; await asyncio.gather(refund(1, 20), refund(2, 35))'
//	curl -X POST localhost:8080/chats/ada/calls/ID/approve
//
// It asks nobody who they are. A real service must.
package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"log"
	"net"
	"net/http"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/capy/capy"
)

const maxRefund = 10_000

type service struct {
	runtime *capy.Runtime
	// dir has a file for each chat, and one for each refund that was paid.
	dir *os.Root
	// mu lets one request at a time change a chat. A real service would lock each by itself.
	mu sync.Mutex
}

// refund pays once for each call, even if the service dies after paying and the call is approved again.
func (s *service) refund(ctx context.Context, order int, amount float64) (string, error) {
	if !(amount > 0 && amount <= maxRefund) { // NaN fails both
		return "", capy.Raise("ValueError", "cannot refund %v", amount)
	}
	receipt := fmt.Sprintf("refunded %.2f for order %d", amount, order)
	payment, err := s.dir.OpenFile(capy.CallID(ctx)+".paid", os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return receipt, nil
	} else if err != nil {
		return "", err
	}
	return receipt, payment.Close()
}

func approve(_ context.Context, call capy.ToolCall) error {
	if call.Name == "refund" {
		return capy.ErrPause
	}
	return nil
}

func newService(dir *os.Root) (s *service, err error) {
	s = &service{dir: dir}
	s.runtime, err = capy.New(capy.Config{
		Tools:   []capy.Tool{{Name: "refund", Params: []string{"order", "amount"}, Func: s.refund, Awaitable: true}},
		Approve: approve,
		Audit: func(_ context.Context, event capy.Event) {
			if event.Kind == capy.ToolCalled {
				log.Println("calling", event.Name, event.Arguments.Keywords)
			}
		},
	})
	return s, err
}

// reply is what a request gets.
type reply struct {
	Output  string    `json:"output,omitempty"`
	Value   string    `json:"value,omitempty"`
	Error   string    `json:"error,omitempty"`
	Pending []pending `json:"pending,omitempty"`
}

// pending has a call's arguments as text, since a script can pass what JSON lacks, such as NaN.
type pending struct{ ID, Name, Arguments string }

type action func(*http.Request, *capy.Executor) (capy.Result, error)

func runStep(r *http.Request, executor *capy.Executor) (capy.Result, error) {
	code, err := io.ReadAll(io.LimitReader(r.Body, 1<<20))
	if err != nil {
		return capy.Result{}, err
	}
	return executor.RunSource(r.Context(), string(code), capy.Options{Value: capy.NoValue, Repr: true})
}

func answering(answer capy.Answer) action {
	return func(r *http.Request, executor *capy.Executor) (capy.Result, error) {
		return executor.Resume(r.Context(), map[string]capy.Answer{r.PathValue("call"): answer}, capy.Options{Value: capy.NoValue, Repr: true})
	}
}

// abandon drops a paused step, if there is one.
func abandon(r *http.Request, executor *capy.Executor) (capy.Result, error) {
	if err := executor.Abandon(r.Context()); !errors.Is(err, capy.ErrNotPaused) {
		return capy.Result{}, err
	}
	return capy.Result{}, nil
}

// change restores a chat, acts on it and saves it, paused or not.
func (s *service) change(r *http.Request, act action) (*reply, error) {
	executor, name := s.runtime.NewExecutor(), r.PathValue("chat")+".state"
	if err := executor.AllowPauses(nil); err != nil {
		return nil, err
	}
	state, err := s.dir.ReadFile(name)
	if err == nil {
		err = executor.Restore(r.Context(), state, nil)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	result, err := act(r, executor)
	answer := &reply{Output: result.Stdout, Value: result.Repr}
	if _, isLost := errors.AsType[*capy.InternalError](err); isLost {
		return nil, err
	} else if _, isPaused := errors.AsType[*capy.Paused](err); err != nil && !isPaused {
		answer.Error = err.Error()
	}
	calls, err := executor.Pending()
	if err != nil {
		return nil, err
	}
	for _, call := range calls {
		answer.Pending = append(answer.Pending, pending{call.ID, call.Name, fmt.Sprint(call.Arguments.Keywords)})
	}
	state, err = executor.Save(r.Context(), nil)
	if _, isUnsavable := errors.AsType[*capy.UnsavableError](err); isUnsavable {
		// The step is over, so the stored chat must not go on offering its calls.
		answer.Error = strings.TrimSpace(answer.Error + "\nThe step's variables were dropped, but its refunds stand: " + err.Error())
		_, err = s.change(r, abandon)
		return answer, err
	} else if err != nil {
		return nil, err
	}
	return answer, s.replace(name, state)
}

// replace leaves the old file or the new one, whenever the process dies.
func (s *service) replace(name string, state []byte) error {
	file, err := s.dir.OpenFile(name+".tmp", os.O_CREATE|os.O_TRUNC|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(state)
	if err := cmp.Or(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return s.dir.Rename(name+".tmp", name)
}

func (s *service) handler() http.Handler {
	mux := http.NewServeMux()
	for pattern, act := range map[string]action{
		"POST /chats/{chat}/steps":                runStep,
		"POST /chats/{chat}/abandon":              abandon,
		"POST /chats/{chat}/calls/{call}/approve": answering(capy.Approved()),
		"POST /chats/{chat}/calls/{call}/refuse":  answering(capy.Refused(errors.New("a person said no"))),
	} {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			s.mu.Lock()
			defer s.mu.Unlock()
			// A step that has paid must be saved, even if the client has gone.
			if answer, err := s.change(r.WithContext(context.WithoutCancel(r.Context())), act); err != nil {
				http.Error(w, err.Error(), http.StatusInternalServerError)
			} else {
				_ = json.NewEncoder(w).Encode(answer) // the chat is saved either way
			}
		})
	}
	return mux
}

func serve(address, path string) error {
	if err := os.MkdirAll(path, 0o700); err != nil {
		return err
	}
	dir, err := os.OpenRoot(path)
	if err != nil {
		return err
	}
	s, err := newService(dir)
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	fmt.Println("http://" + listener.Addr().String())
	return (&http.Server{Handler: s.handler(), ReadHeaderTimeout: time.Minute}).Serve(listener)
}

func main() {
	address := flag.String("listen", "127.0.0.1:8080", "the address to listen on")
	path := flag.String("dir", "chats", "the directory for chats and payments")
	flag.Parse()
	log.Fatal(serve(*address, *path))
}
