module github.com/capy/capy

go 1.26.0

require (
	github.com/go-python/gpython v0.2.0
	github.com/google/go-cmp v0.7.0
	golang.org/x/text v0.45.0
)
