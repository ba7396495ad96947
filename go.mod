module github.com/capy/capy

go 1.26.0

require (
	github.com/go-python/gpython v0.2.0
	github.com/google/go-cmp v0.7.0
	github.com/spf13/cobra v1.10.2
	github.com/spf13/pflag v1.0.9
	golang.org/x/text v0.45.0
)

require github.com/inconshreveable/mousetrap v1.1.0 // indirect
