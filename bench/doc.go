// Package bench holds capy's benchmarks, which docs/performance.md describes.
// Those against CPython read its path from $CAPY_PYTHON, and those against
// smolagents the path of a Python that can import it from $CAPY_SMOLAGENTS_PYTHON.
package bench
