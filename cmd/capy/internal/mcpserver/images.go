package mcpserver

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/capy/capy"
)

// images gathers those in a step's value.
type images []mcp.Content

// takeFrom returns value, which it may change, with a placeholder for each image that it has taken.
func (found *images) takeFrom(value any) any {
	if image := imageOf(value); image != nil {
		*found = append(*found, image)
		return fmt.Sprintf("<image %d>", len(*found))
	}
	switch v := value.(type) {
	case capy.Tuple:
		found.takeFrom([]any(v))
	case []any:
		for i := range v {
			v[i] = found.takeFrom(v[i])
		}
	case capy.Dict:
		for i := range v {
			v[i].Value = found.takeFrom(v[i].Value)
		}
	}
	return value
}

// imageOf returns the image if value is the bytes of one, or a block such as a tool gives.
func imageOf(value any) *mcp.ImageContent {
	switch v := value.(type) {
	case []byte:
		if kind := http.DetectContentType(v); slices.Contains([]string{"image/png", "image/jpeg", "image/gif", "image/webp"}, kind) {
			return &mcp.ImageContent{MIMEType: kind, Data: v}
		}
	case capy.Dict:
		text := func(key string) string {
			member, _ := v.Get(key)
			s, _ := member.(string)
			return s
		}
		if text("type") != "image" || !strings.HasPrefix(text("mimeType"), "image/") {
			return nil
		} else if data, err := base64.StdEncoding.DecodeString(text("data")); err == nil && len(data) > 0 {
			return &mcp.ImageContent{MIMEType: text("mimeType"), Data: data}
		}
	}
	return nil
}
