// Command agent is a whole code agent: a model writes Python, capy runs it with
// the host's tools, and the model sees the outcome, until it gives a final answer.
//
// Its model is a script, so that it runs anywhere. Put a call to yours in its place.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"strings"

	"github.com/capy/capy"
)

// A model continues a conversation with Python code.
type model func(ctx context.Context, conversation []string) (code string, err error)

const instructions = `Solve the task by writing Python. You will see what it prints, and variables are kept.
Call population(city: str) -> int to look a city up, and final_answer(answer) to finish.`

func population(city string) (int, error) {
	if n, ok := map[string]int{"Lima": 10_100_000, "Quito": 1_800_000}[city]; ok {
		return n, nil
	}
	return 0, capy.Raise("KeyError", "%s", city)
}

func solve(ctx context.Context, ask model, task string, maxSteps int) (answer any, err error) {
	runtime, err := capy.New(capy.Config{Tools: []capy.Tool{{Name: "population", Func: population, Params: []string{"city"}}}})
	if err != nil {
		return nil, err
	}
	executor := runtime.NewExecutor()
	conversation := []string{instructions, task}
	for range maxSteps {
		code, err := ask(ctx, conversation)
		if err != nil {
			return nil, err
		}
		result, err := executor.RunSource(ctx, code, capy.Options{})
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case result.Final:
			return result.Value, nil
		}
		conversation = append(conversation, code, result.Stdout+feedback(err))
	}
	return nil, fmt.Errorf("no answer in %d steps", maxSteps)
}

// feedback is what a model needs to correct a step.
func feedback(err error) string {
	if e, ok := errors.AsType[*capy.Exception](err); ok {
		return e.Traceback
	}
	if e, ok := errors.AsType[*capy.SyntaxError](err); ok {
		return e.Traceback
	}
	if e, ok := errors.AsType[*capy.Denial](err); ok {
		return e.Message + "\nHint: " + e.Hint
	}
	if err != nil {
		return err.Error()
	}
	return ""
}

// scripted returns a model that gives these replies, and prints what it is told.
func scripted(replies ...string) model {
	return func(_ context.Context, conversation []string) (string, error) {
		if len(replies) == 0 {
			return "", errors.New("the script has ended")
		}
		reply := replies[0]
		replies = replies[1:]
		fmt.Printf("%s\n>>> %s\n", strings.TrimSpace(conversation[len(conversation)-1]), reply)
		return reply, nil
	}
}

func main() {
	answer, err := solve(context.Background(), scripted(
		`sizes = {city: population(city) for city in ["Lima", "Quito"]}; print(sizes)`,
		`final_answer(max(sizes, key=sizes.__getitem__))`,
		`final_answer(max(sizes, key=lambda city: sizes[city]))`,
	), "Which is larger, Lima or Quito?", 5)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("Answer:", answer)
}
