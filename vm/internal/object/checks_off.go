//go:build capy_benchmark_unchecked

package object

const policyChecks = false
