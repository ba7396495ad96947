package urllib

import (
	"math"
	"strings"

	"github.com/capy/capy/vm/internal/algo/text"
	"github.com/capy/capy/vm/internal/object"
)

// part is a component of a URL that can be absent as well as empty.
type part struct {
	text    string
	present bool
}

func unlessEmpty(s string) part { return part{s, s != ""} }

type url struct {
	scheme, path            string
	netloc, query, fragment part
}

func isControlOrSpace(c byte) bool { return c <= ' ' }

func isSchemeChar(c byte) bool { return strings.IndexByte(schemeChars, c) >= 0 }

// clean drops what browsers ignore: leading controls, and tabs and line ends anywhere.
func clean(t *thread, s string) (_ string, err error) {
	s = s[span(t, s, isControlOrSpace):]
	for _, ignored := range []string{"\t", "\r", "\n"} {
		if err == nil && strings.Contains(s, ignored) {
			s, err = text.ASCII.Replace(&t.Meter, s, ignored, "", math.MaxInt)
		}
	}
	return s, err
}

func parse(t *thread, source string, hasFragments bool) (u url, err error) {
	rest, err := clean(t, source)
	if err != nil {
		return u, err
	}
	if n := span(t, rest, isSchemeChar); n > 0 && rest[0] >= 'A' && strings.HasPrefix(rest[n:], ":") {
		if u.scheme, err = text.ASCII.Recase(&t.Meter, rest[:n], text.Lower); err != nil {
			return u, err
		}
		rest = rest[n+1:]
	}
	if after, ok := strings.CutPrefix(rest, "//"); ok {
		n := span(t, after, func(c byte) bool { return c != '/' && c != '?' && c != '#' })
		u.netloc, rest = part{after[:n], true}, after[n:]
	}
	if hasFragments {
		rest, u.fragment.text, u.fragment.present = strings.Cut(rest, "#")
	}
	u.path, u.query.text, u.query.present = strings.Cut(rest, "?")
	return u, checkNetloc(t, u.netloc.text)
}

func (u url) compose(t *thread, isBytes bool) (value, error) {
	out := t.NewBuilder()
	if u.scheme != "" {
		out.Add(u.scheme)
		out.AddByte(':')
	}
	if u.netloc.present || strings.HasPrefix(u.path, "//") {
		out.Add("//")
		out.Add(u.netloc.text)
		if u.path != "" && u.path[0] != '/' {
			out.AddByte('/')
		}
	}
	out.Add(u.path)
	for i, tail := range []part{u.query, u.fragment} {
		if tail.present {
			out.AddByte("?#"[i])
			out.Add(tail.text)
		}
	}
	return out.StrOrBytes(isBytes)
}

// split is urlsplit or urlparse.
func (f form) split(t *thread, _ value, a []value) (value, error) {
	args, isBytes, err := texts(t, a[0], a[1])
	if err != nil {
		return object.Nil, err
	}
	hasFragments, err := t.Flag(a[2], true)
	if err != nil {
		return object.Nil, err
	}
	u, err := parse(t, args[0], hasFragments)
	if err == nil && u.scheme == "" {
		u.scheme, err = clean(t, strings.TrimRightFunc(args[1], func(r rune) bool { return r <= ' ' }))
	}
	if err != nil {
		return object.Nil, err
	}
	if f == splitForm {
		return f.result(t, isBytes, u.scheme, u.netloc.text, u.path, u.query.text, u.fragment.text)
	}
	hasParams, err := usesParams.has(t, u.scheme)
	if err != nil {
		return object.Nil, err
	}
	lastSegment := strings.LastIndexByte(u.path, '/') + 1
	name, params, _ := strings.Cut(u.path[lastSegment:], ";")
	if hasParams {
		u.path = u.path[:lastSegment+len(name)]
	} else {
		params = ""
	}
	return f.result(t, isBytes, u.scheme, u.netloc.text, u.path, params, u.query.text, u.fragment.text)
}

// unsplit is urlunsplit or urlunparse.
func (f form) unsplit(t *thread, _ value, a []value) (value, error) {
	items, err := t.Items(a[0])
	if err != nil {
		return object.Nil, err
	}
	// CPython's messages count one value more than there are components.
	count := len(strings.Fields(forms[f].fields))
	if len(items) < count {
		return object.Nil, t.ValueErrorf("not enough values to unpack (expected %d, got %d)", count+1, len(items)+1)
	} else if len(items) > count {
		return object.Nil, t.ValueErrorf("too many values to unpack (expected %d, got %d)", count+1, len(items)+1)
	}
	parts, isBytes, err := texts(t, items...)
	if err != nil {
		return object.Nil, err
	}
	u := url{parts[0], parts[2], unlessEmpty(parts[1]), unlessEmpty(parts[count-2]), unlessEmpty(parts[count-1])}
	if !u.netloc.present && u.scheme != "" && (u.path == "" || u.path[0] == '/') {
		u.netloc.present, err = usesNetloc.has(t, u.scheme)
	}
	if err != nil {
		return object.Nil, err
	}
	if f == parseForm && parts[3] != "" {
		if err := t.Scratch(len(u.path) + len(parts[3])); err != nil {
			return object.Nil, err
		}
		u.path += ";" + parts[3]
	}
	return u.compose(t, isBytes)
}

func defrag(t *thread, _ value, a []value) (value, error) {
	args, isBytes, err := texts(t, a[0])
	if err != nil {
		return object.Nil, err
	}
	if !strings.Contains(args[0], "#") {
		return defragForm.result(t, isBytes, args[0], "")
	}
	u, err := parse(t, args[0], true)
	if err != nil {
		return object.Nil, err
	}
	u.fragment.present = false
	bare, err := u.compose(t, false)
	if err != nil {
		return object.Nil, err
	}
	return defragForm.result(t, isBytes, t.Hold(bare).AsStr().String(), u.fragment.text)
}

func join(t *thread, _ value, a []value) (value, error) {
	for i := range 2 {
		if given, err := t.Truth(a[i]); err != nil || !given {
			return a[1-i], err
		}
	}
	args, isBytes, err := texts(t, a[0], a[1])
	if err != nil {
		return object.Nil, err
	}
	hasFragments, err := t.Flag(a[2], true)
	if err != nil {
		return object.Nil, err
	}
	base, err := parse(t, args[0], hasFragments)
	if err != nil {
		return object.Nil, err
	}
	u, err := parse(t, args[1], hasFragments)
	if err != nil || u.scheme != "" && u.scheme != base.scheme {
		return a[1], err
	}
	if isRelative, err := usesRelative.has(t, base.scheme); err != nil || !isRelative {
		return a[1], err
	}
	if err := u.resolve(t, base); err != nil {
		return object.Nil, err
	}
	return u.compose(t, isBytes)
}

// resolve fills in what a reference leaves to its base.
func (u *url) resolve(t *thread, base url) error {
	u.scheme = base.scheme
	hasNetloc, err := usesNetloc.has(t, u.scheme)
	if err != nil || hasNetloc && u.netloc.text != "" {
		return err
	}
	if hasNetloc {
		u.netloc = base.netloc
	}
	if u.path != "" {
		u.path, err = mergePaths(t, base.path, u.path)
		return err
	}
	u.path = base.path
	if !u.query.present {
		u.query = base.query
		if !u.fragment.present {
			u.fragment = base.fragment
		}
	}
	return nil
}

// mergePaths resolves path against base, and removes the dot segments.
func mergePaths(t *thread, base, path string) (string, error) {
	if err := t.Scratch(3 * (len(base) + len(path) + 2)); err != nil {
		return "", err
	}
	isRelative := path[0] != '/'
	if isRelative && base == "" {
		path = "/" + path
	} else if isRelative {
		path = base[:strings.LastIndexByte(base, '/')+1] + path
	}
	// Each segment of merged has a slash in front, even the first.
	merged := make([]byte, 0, len(path)+2)
	for isFirst, more := true, true; more; isFirst = false {
		var segment string
		segment, path, more = strings.Cut(path, "/")
		if segment == ".." {
			merged = merged[:max(strings.LastIndexByte(object.ViewString(merged), '/'), 0)]
		}
		if segment == "." || segment == ".." {
			segment = ""
		} else if segment == "" && (isFirst || !isRelative) && more {
			merged = append(merged, '/')
		}
		if segment != "" || !more {
			merged = append(append(merged, '/'), segment...)
		}
		if err := t.Tick(4); err != nil {
			return "", err
		}
	}
	if len(merged) > 1 {
		merged = merged[1:]
	}
	return object.ViewString(merged), nil
}
