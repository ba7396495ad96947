// Package urllib is Python's urllib.parse, and the package above it, which has nothing else.
package urllib

import (
	"slices"
	"strings"

	"github.com/capy/capy/vm/internal/object"
)

// The modules.
var (
	Module      = object.NewModule("urllib", func(b *object.ModuleBuilder) { b.Submodule("parse") })
	ParseModule = object.NewModule("urllib.parse", define)
)

type (
	thread = object.Thread
	value  = object.Value
)

const schemeChars = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+-."

func define(b *object.ModuleBuilder) {
	for _, form := range []form{defragForm, splitForm, parseForm} {
		b.Types(form.class(false), form.class(true))
	}
	b.Function("urlsplit", "def url, scheme=, allow_fragments=", splitForm.split)
	b.Function("urlparse", "def url, scheme=, allow_fragments=", parseForm.split)
	b.Function("urlunsplit", "def components", splitForm.unsplit)
	b.Function("urlunparse", "def components", parseForm.unsplit)
	b.Function("urljoin", "def base, url, allow_fragments=", join)
	b.Function("urldefrag", "def url", defrag)
	b.Function("unwrap", "def url", unwrap)
	b.Function("clear_cache", "def ", func(*thread, value, []value) (value, error) { return object.None, nil })
	b.Const("scheme_chars", object.Intern(schemeChars).Value())
	defineQuoting(b)
	for name := range strings.FieldsSeq("splitattr splithost splitnport splitpasswd splitport splitquery splittag splittype splituser splitvalue to_bytes") {
		b.FromLibrary("_old_urls", name)
	}
	for i, group := range schemeGroups {
		b.Variable(group.name, schemeGroup(i).list, func(t *thread, list value) error {
			stateOf(t).groups[i] = list
			return nil
		})
	}
}

// schemeGroup is one of the lists of schemes that share a rule. Programs add their own to them.
type schemeGroup int

const (
	usesRelative schemeGroup = iota
	usesNetloc
	usesParams
)

// In schemeGroups a leading space stands for the empty scheme.
var schemeGroups = [...]struct{ name, schemes string }{
	usesRelative: {"uses_relative", " ftp http gopher nntp imap wais file https shttp mms prospero rtsp rtsps rtspu sftp svn svn+ssh ws wss"},
	usesNetloc: {"uses_netloc", " ftp http gopher nntp telnet imap wais file mms https shttp snews prospero rtsp rtsps rtspu " +
		"rsync svn svn+ssh sftp nfs git git+ssh ws wss itms-services"},
	usesParams: {"uses_params", " ftp hdl prospero http imap https shttp rtsp rtsps rtspu sip sips mms sftp tel"},
	{"uses_query", " http wais imap https shttp mms gopher rtsp rtsps rtspu sip sips"},
	{"uses_fragment", " ftp hdl http gopher news nntp wais https shttp snews file prospero"},
	{"non_hierarchical", "gopher hdl mailto news telnet wais imap snews sip sips"},
}

func (g schemeGroup) defaults() []string { return strings.Split(schemeGroups[g].schemes, " ") }

func (g schemeGroup) list(t *thread) (value, error) {
	kept := &stateOf(t).groups[g]
	if kept.IsNil() {
		var schemes []value
		for _, scheme := range g.defaults() {
			schemes = append(schemes, t.NewStr(scheme))
		}
		*kept = t.NewList(schemes...).Value()
	}
	return *kept, nil
}

func (g schemeGroup) has(t *thread, scheme string) (bool, error) {
	if list := stateOf(t).groups[g]; !list.IsNil() {
		return t.Contains(list, t.NewStr(scheme))
	}
	return slices.Contains(g.defaults(), scheme), nil
}

// state has the lists of schemes that a run has looked at.
type state struct {
	object.Header
	groups [len(schemeGroups)]value
}

var stateType = object.NewOpaqueType("urllib.parse.state")

func (*state) Type() *object.Type { return stateType }

func stateOf(t *thread) *state { return object.State(t, func() *state { return &state{} }) }

var (
	nameDecode = object.Intern("decode")
	nameEncode = object.Intern("encode")
	nameStrip  = object.Intern("strip")
	ascii      = object.Intern("ascii").Value()
	strict     = object.Intern("strict").Value()
)

// texts returns arguments that are all str or all ASCII bytes. A false one of any type is empty.
func texts(t *thread, args ...value) (parts []string, areBytes bool, err error) {
	areBytes = len(args) > 0 && args[0].AsStr() == nil
	parts = make([]string, len(args))
	for i, arg := range args {
		given, err := t.Flag(arg, false)
		switch {
		case err != nil:
			return nil, false, err
		case !given:
			continue
		case areBytes == (arg.AsStr() != nil):
			return nil, false, t.TypeErrorf("Cannot mix str and non-str arguments")
		case areBytes:
			if arg, err = t.CallMethod(arg, nameDecode, ascii, strict); err != nil {
				return nil, false, err
			}
		}
		s, err := t.StrArg(t.Hold(arg), "a part of a URL")
		if err != nil {
			return nil, false, err
		}
		parts[i] = s.String()
		// This pays for the few scans that splitting makes.
		if err := t.Tick(len(parts[i]) + 8); err != nil {
			return nil, false, err
		}
	}
	return parts, areBytes, nil
}

// textOf returns a held str or bytes.
func textOf(t *thread, s string, isBytes bool) (value, error) {
	if isBytes {
		return t.CopyBytes(s)
	}
	v, err := t.CopyStr(s)
	return t.Hold(v), err
}

// span returns the length of the start of s whose bytes all pass a test.
func span(t *thread, s string, test func(c byte) bool) int {
	const stride = 1 << 12
	for i := range len(s) {
		// A refusal sticks, so the caller's next charge reports it.
		if !test(s[i]) || i%stride == stride-1 && t.Tick(stride) != nil {
			return i
		}
	}
	return len(s)
}

func unwrap(t *thread, _ value, a []value) (value, error) {
	s, err := t.ToStr(a[0])
	if err != nil {
		return object.Nil, err
	}
	url, err := t.CallMethod(t.Hold(s.Value()), nameStrip)
	for _, wrapping := range [][2]string{{"<", ">"}, {"URL:", ""}} {
		if err != nil || url.AsStr() == nil {
			break
		}
		inner, opens := strings.CutPrefix(url.AsStr().String(), wrapping[0])
		if inner, closes := strings.CutSuffix(inner, wrapping[1]); opens && closes {
			url, err = t.CallMethod(t.NewStr(inner), nameStrip)
		}
	}
	return url, err
}
