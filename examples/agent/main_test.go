package main

func Example() {
	main()
	// Output:
	// Which is larger, Lima or Quito?
	// >>> sizes = {city: population(city) for city in ["Lima", "Quito"]}; print(sizes)
	// {'Lima': 10100000, 'Quito': 1800000}
	// >>> final_answer(max(sizes, key=sizes.__getitem__))
	// Forbidden access to dunder attribute: __getitem__
	// Hint: Use x[0] or x[key], inside a lambda if a function is needed.
	// >>> final_answer(max(sizes, key=lambda city: sizes[city]))
	// Answer: Lima
}
