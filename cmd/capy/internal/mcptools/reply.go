package mcptools

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
)

// reply is the result of tools/call.
type reply struct {
	Content           []json.RawMessage
	StructuredContent json.RawMessage
	IsError           bool
}

// block is a member of a reply's content.
type block struct {
	Type, Text, MIMEType string
	Resource             struct{ URI, Text string }
}

func (r *reply) isStructured() bool {
	return r.StructuredContent != nil && string(r.StructuredContent) != "null"
}

// text joins the blocks of text, and reports whether there are no others.
func (r *reply) text() (string, bool) {
	var texts []string
	for _, content := range r.Content {
		var b block
		if json.Unmarshal(content, &b) == nil && b.Type == "text" {
			texts = append(texts, b.Text)
		}
	}
	return strings.Join(texts, "\n"), len(texts) == len(r.Content)
}

// reason says why a call failed: each block, and the structured content unless there is text, which should repeat it.
func (r *reply) reason() string {
	var parts []string
	if text, _ := r.text(); strings.TrimSpace(text) == "" && r.isStructured() {
		parts = append(parts, string(r.StructuredContent))
	}
	for _, content := range r.Content {
		parts = append(parts, describeBlock(content))
	}
	parts = slices.DeleteFunc(parts, func(part string) bool { return strings.TrimSpace(part) == "" })
	return cmp.Or(strings.Join(parts, "\n"), "the server gave no reason")
}

// describeBlock returns a block in words. It only names binary data.
func describeBlock(content json.RawMessage) string {
	var b block
	switch err := json.Unmarshal(content, &b); {
	case err != nil:
	case b.Type == "text":
		return b.Text
	case b.Type == "resource":
		return cmp.Or(b.Resource.Text, "[resource "+b.Resource.URI+"]")
	case b.Type == "image" || b.Type == "audio":
		return "[" + b.Type + " " + b.MIMEType + "]"
	}
	return string(content)
}
