package runner

import (
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"

	"github.com/capy/capy"
	"github.com/capy/capy/capability"
	"github.com/capy/capy/internal/input"
)

// digestSize is how many bytes of a SHA-256 tie a result to its job.
const digestSize = 8

type hash = [sha256.Size]byte

// stamper adds to a result what ties it to its job. That is in the result's own
// line, so that no crash can leave the two out of step.
type stamper struct {
	addsIndex, addsDigest bool
	// terms is the hash of all but the job that decides a result.
	terms hash
	// firstTerms holds the hashes that the first release gave to the same flags.
	firstTerms []hash
}

func newStamper(rt *capy.Runtime, options *Options) stamper {
	s := stamper{addsDigest: options.Resumable || options.Resume != nil}
	if s.addsIndex = s.addsDigest || options.Unordered; s.addsDigest {
		t := termsOf(rt, options)
		s.terms, s.firstTerms = hashTerms(t, t.Limits, []string{"(default)"}), firstHashes(t)
	}
	return s
}

// hashTerms hashes the modules of the default preset as preset instead, if all of them are authorised.
// The same flags thus give the same digest in a release that has more modules.
func hashTerms(t terms, limits capability.Limits, preset []string) hash {
	rules, defaults := t.Rules, capability.DefaultRules().Imports
	others := slices.DeleteFunc(slices.Clone(rules.Imports), func(name string) bool { return slices.Contains(defaults, name) })
	if len(rules.Imports)-len(others) == len(defaults) {
		rules.Imports = slices.Sorted(slices.Values(slices.Concat(others, preset)))
	}
	// The file name is left out, since a program may be moved, and the version is that of the results' format.
	t.Version, t.Rules, t.Limits, t.Filename = 1, rules, limits, ""
	return sha256.Sum256(t.encode())
}

// The first release hashed its defaults in full. Since then sys has joined the preset, and the default depth has grown.
const (
	firstPreset = `__future__ abc array asyncio base64 binascii bisect calendar cmath collections collections.abc
		contextlib copy csv dataclasses datetime decimal difflib enum fractions functools hashlib heapq html html.entities
		html.parser io itertools json json.decoder json.encoder math numbers operator pprint queue random re stat statistics
		string string.templatelib struct textwrap time types typing unicodedata urllib.parse uuid zoneinfo`
	firstMaxDepth = 1000
)

func firstHashes(t terms) (hashes []hash) {
	limits := []capability.Limits{t.Limits}
	if t.Limits.MaxDepth == capability.DefaultLimits().MaxDepth {
		t.Limits.MaxDepth = firstMaxDepth
		limits = append(limits, t.Limits)
	}
	for _, limits := range limits {
		for _, preset := range []string{firstPreset, firstPreset + " sys"} {
			hashes = append(hashes, hashTerms(t, limits, strings.Fields(preset)))
		}
	}
	return hashes
}

func appendDigest(dst []byte, job, terms hash) []byte {
	subtle.XORBytes(job[:], job[:], terms[:])
	return hex.AppendEncode(dst, job[:digestSize])
}

// matches reports whether a digest is that of this job, under these terms.
func (s *stamper) matches(digest string, record *input.Record) bool {
	job := sha256.Sum256(record.Text)
	isUnder := func(terms hash) bool { return string(appendDigest(nil, job, terms)) == digest }
	return isUnder(s.terms) || slices.ContainsFunc(s.firstTerms, isUnder)
}

// stamp returns line with its stamp, if it needs one, in buffer.
func (s *stamper) stamp(buffer *[]byte, line []byte, record *input.Record) []byte {
	if !s.addsIndex {
		return line
	}
	text := append((*buffer)[:0], line[:len(line)-len("}\n")]...)
	text = strconv.AppendInt(append(text, `,"index":`...), int64(record.Index), 10)
	if s.addsDigest {
		text = append(appendDigest(append(text, `,"digest":"`...), sha256.Sum256(record.Text), s.terms), '"')
	}
	*buffer = append(text, "}\n"...)
	return *buffer
}
