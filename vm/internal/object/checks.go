//go:build !capy_benchmark_unchecked

package object

// policyChecks is false only in the build that measures what the checks cost.
const policyChecks = true
