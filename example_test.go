package capy_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"strings"

	"github.com/capy/capy"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func Example() {
	runtime := must(capy.New(capy.Config{}))
	result := must(runtime.RunSource(context.Background(), "print('hello')\nn + 1", capy.Options{
		Inputs: map[string]any{"n": 41},
	}))
	fmt.Println(result.Stdout, result.Value)
	// Output:
	// hello
	//  42
}

func ExampleProgram() {
	ctx := context.Background()
	runtime := must(capy.New(capy.Config{}))
	program := must(runtime.Compile(ctx, "total.py", "order['price'] * order['count']"))

	type order struct {
		Price float64 `json:"price"`
		Count int     `json:"count"`
	}
	for _, o := range []order{{2.5, 3}, {0.25, 1}} {
		fmt.Println(must(runtime.Run(ctx, program, capy.Options{Inputs: map[string]any{"order": o}})).Value)
	}
	// Output:
	// 7.5
	// 0.25
}

func ExampleTool() {
	search := func(_ context.Context, query string, limit int) ([]string, error) {
		if query == "" {
			return nil, capy.Raise("ValueError", "the query is empty")
		}
		return []string{query + " one", query + " two", query + " three"}[:min(max(limit, 0), 3)], nil
	}
	runtime := must(capy.New(capy.Config{Tools: []capy.Tool{
		{Name: "search", Func: search, Params: []string{"query", "limit=2"}},
	}}))
	result := must(runtime.RunSource(context.Background(), `
print(search("capy"), search(limit=1, query="bara"))
try:
    search("")
except ValueError as e:
    print(e)
`, capy.Options{}))
	fmt.Print(result.Stdout)
	// Output:
	// ['capy one', 'capy two'] ['bara one']
	// the query is empty
}

func ExampleExecutor() {
	executor := must(capy.New(capy.Config{})).NewExecutor()
	for _, step := range []string{
		"item = [3, 1, 2]",
		"final_answer(item.__class__)",
		"final_answer(type(item).__name__)",
	} {
		result, err := executor.RunSource(context.Background(), step, capy.Options{})
		if denial, ok := errors.AsType[*capy.Denial](err); ok {
			fmt.Println(denial.Message)
			fmt.Println(denial.Hint)
		} else if result.Final {
			fmt.Println("answer:", result.Value)
		}
	}
	// Output:
	// Forbidden access to dunder attribute: __class__
	// Use type(x) or isinstance(x, T); for the name of the class, type(x).__name__.
	// answer: list
}

func ExampleLimits() {
	limits := capy.DefaultLimits()
	limits.MaxOps = 10_000
	runtime := must(capy.New(capy.Config{Limits: &limits}))
	_, err := runtime.RunSource(context.Background(), "while True: pass", capy.Options{})
	if limit, ok := errors.AsType[*capy.LimitError](err); ok {
		fmt.Println(limit.Kind, "at line", limit.Line)
	}
	// Output: Operations at line 1
}

func ExampleNewObject() {
	var notes strings.Builder
	notebook := must(capy.NewObject(capy.ObjectConfig{
		Class:   "Notebook",
		Fields:  map[string]any{"title": "ideas"},
		Methods: []capy.Tool{{Name: "add", Func: notes.WriteString}},
	}))
	runtime := must(capy.New(capy.Config{}))
	result := must(runtime.RunSource(context.Background(), "book.add(book.title.upper())\nprint(book, dir(book))", capy.Options{
		Inputs: map[string]any{"book": notebook},
	}))
	fmt.Print(result.Stdout, notes.String())
	// Output:
	// <Notebook object> ['add', 'title']
	// IDEAS
}

func ExampleDecode() {
	runtime := must(capy.New(capy.Config{}))
	result := must(runtime.RunSource(context.Background(), "{'name': 'capy', 'sizes': (1, 2)}", capy.Options{}))
	var animal struct {
		Name  string `json:"name"`
		Sizes []int  `json:"sizes"`
	}
	if err := capy.Decode(result.Value, &animal); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%+v\n", animal)
	// Output: {Name:capy Sizes:[1 2]}
}
