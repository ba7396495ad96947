package settings

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/capy/capy/internal/jsontext"
)

// checkObject refuses all but one JSON object, and what encoding/json would misread in silence.
func checkObject(data []byte) error {
	const levels = 32
	if !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
		return errors.New("save the file as UTF-8, or as UTF-16 with a byte order mark")
	}
	if fault, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(data, new(json.RawMessage))); ok {
		line := 1 + bytes.Count(data[:max(fault.Offset-1, 0)], []byte("\n"))
		return fmt.Errorf("invalid JSON at line %d: %w (JSON has no comments and no trailing commas)", line, fault)
	}
	var s jsontext.Scanner
	if s.Reset(data); s.Peek() != '{' {
		return errors.New("want a JSON object")
	}
	return checkKeys(&s, levels)
}

// checkKeys refuses a key that is repeated in an object, or in the objects that are its members.
func checkKeys(s *jsontext.Scanner, levels int) error {
	if s.Peek() != '{' || levels == 0 {
		s.Skip(levels)
		return nil
	}
	seen := map[string]bool{}
	for more := s.Open('}'); more; more = s.More('}') {
		key := string(s.Key())
		if seen[key] {
			return fmt.Errorf("%q is given twice", key)
		}
		seen[key] = true
		if err := checkKeys(s, levels-1); err != nil {
			return err
		}
	}
	return nil
}

// explainJSON words an error of encoding/json, which may be nil, without Go's names.
func explainJSON(err error) error {
	wrong, ok := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case err == nil:
		return nil
	case ok && wrong.Field == "":
		return fmt.Errorf("want an object, not a JSON %s", wrong.Value)
	case ok:
		return fmt.Errorf("%q cannot hold a JSON %s", strings.TrimPrefix(wrong.Field, "Rules."), wrong.Value)
	}
	return errors.New(strings.TrimPrefix(err.Error(), "json: "))
}
