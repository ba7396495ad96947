// Package clip shortens text between two characters.
package clip

import "unicode/utf8"

// Head returns the whole characters in the first size bytes of text.
func Head(text string, size int) string {
	if len(text) <= size {
		return text
	}
	for size > 0 && !utf8.RuneStart(text[size]) {
		size--
	}
	return text[:size]
}

// Excerpt is Head with a mark where text was cut.
func Excerpt(text string, size int) string {
	if len(text) <= size {
		return text
	}
	return Head(text, size) + "..."
}
