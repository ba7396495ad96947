// Package hashlib is Python's hashlib module, with the algorithms that CPython guarantees.
package hashlib

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha3"
	"crypto/sha512"
	"hash"
	"strings"

	"github.com/capy/capy/vm/internal/object"
)

// Module is hashlib.
var Module = object.NewModule("hashlib", define)

var (
	nameRead      = object.Intern("read")
	nameGetbuffer = object.Intern("getbuffer")
	nameReadinto  = object.Intern("readinto")
	nameUpdate    = object.Intern("update")
)

// algorithm is a hash function with its default parameters.
type algorithm struct {
	name  string
	class *object.Type
	start func() hash.Hash
	// optional algorithms are only reached through new.
	optional bool
}

func algorithms() []algorithm {
	return []algorithm{
		{name: "md5", class: hashType, start: md5.New},
		{name: "sha1", class: hashType, start: sha1.New},
		{name: "sha224", class: hashType, start: sha256.New224},
		{name: "sha256", class: hashType, start: sha256.New},
		{name: "sha384", class: hashType, start: sha512.New384},
		{name: "sha512", class: hashType, start: sha512.New},
		{name: "sha512_224", class: hashType, start: sha512.New512_224, optional: true},
		{name: "sha512_256", class: hashType, start: sha512.New512_256, optional: true},
		{name: "sha3_224", class: hashType, start: func() hash.Hash { return sha3.New224() }},
		{name: "sha3_256", class: hashType, start: func() hash.Hash { return sha3.New256() }},
		{name: "sha3_384", class: hashType, start: func() hash.Hash { return sha3.New384() }},
		{name: "sha3_512", class: hashType, start: func() hash.Hash { return sha3.New512() }},
		{name: "shake_128", class: shakeType, start: func() hash.Hash { return shake{sha3.NewSHAKE128(), sha3.NewSHAKE128} }},
		{name: "shake_256", class: shakeType, start: func() hash.Hash { return shake{sha3.NewSHAKE256(), sha3.NewSHAKE256} }},
		{name: "blake2b", class: blake2bType, start: blake2b.plain},
		{name: "blake2s", class: blake2sType, start: blake2s.plain},
	}
}

// findAlgorithm also knows the spellings in capitals and with hyphens.
func findAlgorithm(name string) (algorithm, bool) {
	if len(name) <= 16 {
		spelled := strings.NewReplacer("-", "", "_", "").Replace(strings.ToLower(name))
		for _, a := range algorithms() {
			if strings.ReplaceAll(a.name, "_", "") == spelled {
				return a, true
			}
		}
	}
	return algorithm{}, false
}

func define(b *object.ModuleBuilder) {
	b.Types(blake2bType, blake2sType)
	for _, a := range algorithms() {
		if !a.optional && !a.isBlake2() {
			b.Const(a.name, object.SharedFunction("openssl_"+a.name, dataParameters, a.construct).Value())
		}
	}
	b.Function("new", "name, "+dataParameters+", **options", newByName)
	b.Function("file_digest", "def fileobj, digest, /", fileDigest)
	b.Function("pbkdf2_hmac", "hash_name, password, salt, iterations, dklen=", pbkdf2HMAC)
	b.Function("scrypt", "password, *, salt, n, r, p, maxmem=, dklen=", scrypt)
	b.PerRun("algorithms_available", func(t *object.Thread) (object.Value, error) { return algorithmNames(t, true) })
	b.PerRun("algorithms_guaranteed", func(t *object.Thread) (object.Value, error) { return algorithmNames(t, false) })
}

const dataParameters = "data=, *, usedforsecurity=, string="

func (a algorithm) isBlake2() bool { return strings.HasPrefix(a.name, "blake2") }

// construct takes the dataParameters.
func (a algorithm) construct(t *object.Thread, _ object.Value, args []object.Value) (object.Value, error) {
	return newHasher(t, a.class, a.name, a.start(), args[0], args[2])
}

func algorithmNames(t *object.Thread, withOptional bool) (object.Value, error) {
	var names []object.Value
	for _, a := range algorithms() {
		if withOptional || !a.optional {
			names = append(names, t.NewStr(a.name))
		}
	}
	return t.Call(object.SetType.Value(), t.NewTuple(names...))
}

func newByName(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
	name, err := t.StrArg(a[0], "new() argument 'name'")
	if err != nil {
		return object.Nil, err
	}
	found, ok := findAlgorithm(name.String())
	switch options := a[4].AsDict(); {
	case !ok:
		return object.Nil, unknownAlgorithm(t, name)
	case options == nil:
		return found.construct(t, object.Nil, a[1:])
	case found.isBlake2():
		return t.CallKeywords(found.class.Value(), []object.Value{a[1].Or(a[3]).Or(t.NewBytes(""))}, options)
	default:
		key, _ := options.EntryAt(options.NextAt(0))
		return object.Nil, t.UnexpectedKeyword("new", key.AsStr().String(), nil)
	}
}

func fileDigest(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
	var h object.Value
	var err error
	if a[1].AsStr() != nil {
		h, err = newByName(t, object.Nil, []object.Value{a[1], object.Nil, object.Nil, object.Nil, object.Nil})
	} else {
		h, err = t.Call(a[1])
	}
	if err != nil {
		return object.Nil, err
	}
	t.Hold(h)
	content, err := wholeContent(t, a[0])
	if err == nil {
		_, err = t.CallMethod(h, nameUpdate, content)
	}
	return h, err
}

func wholeContent(t *object.Thread, file object.Value) (object.Value, error) {
	if getbuffer, err := t.FindAttr(file, nameGetbuffer); err != nil {
		return object.Nil, err
	} else if !getbuffer.IsNil() {
		return t.Call(getbuffer)
	}
	if readinto, err := t.FindAttr(file, nameReadinto); err != nil {
		return object.Nil, err
	} else if readinto.IsNil() {
		return object.Nil, t.ValueErrorf("'%s' is not a file-like object in binary reading mode.", t.Describe(file))
	}
	return t.CallMethod(file, nameRead)
}

func unknownAlgorithm(t *object.Thread, name *object.Str) error {
	err := t.ValueErrorf("unsupported hash type %s", name)
	for _, absent := range []string{"ripemd160", "sm3", "md5-sha1"} {
		if strings.EqualFold(name.String(), absent) {
			return t.Lacking("the hash "+absent, err)
		}
	}
	return err
}
