module github.com/capy/capy

go 1.26.0

require golang.org/x/text v0.45.0 // indirect
