module github.com/capy/capy

go 1.26
