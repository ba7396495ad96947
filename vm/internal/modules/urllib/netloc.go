package urllib

import (
	"strconv"
	"strings"

	"github.com/capy/capy/internal/ucd"
	"github.com/capy/capy/vm/internal/algo/text"
	"github.com/capy/capy/vm/internal/algo/wtf8"
	"github.com/capy/capy/vm/internal/object"
)

// authority is a netloc taken apart.
type authority struct {
	username, password, hostname, port part
	// isMalformed is set when something other than a port stands beside a host in brackets.
	isMalformed bool
}

func splitNetloc(netloc string) (a authority) {
	if at := strings.LastIndexByte(netloc, '@'); at >= 0 {
		a.username.present = true
		a.username.text, a.password.text, a.password.present = strings.Cut(netloc[:at], ":")
		netloc = netloc[at+1:]
	}
	host, port, _ := strings.Cut(netloc, ":")
	if before, inside, ok := strings.Cut(netloc, "["); ok {
		host, port, _ = strings.Cut(inside, "]")
		a.isMalformed = before != "" || port != "" && port[0] != ':'
		_, port, _ = strings.Cut(port, ":")
	}
	a.hostname, a.port = unlessEmpty(host), unlessEmpty(port)
	return a
}

func checkNetloc(t *thread, netloc string) error {
	opens, closes := strings.Contains(netloc, "["), strings.Contains(netloc, "]")
	if opens || closes {
		a := splitNetloc(netloc)
		if opens != closes || a.isMalformed {
			return t.ValueErrorf("Invalid IPv6 URL")
		}
		if err := checkAddress(t, a.hostname.text); err != nil {
			return err
		}
	}
	for rest := netloc; rest != ""; {
		_, size := wtf8.Decode(rest)
		if size > 1 && strings.ContainsAny(ucd.Normalize(ucd.NFKC, rest[:size]), "/?#@:") {
			return t.Raisef(object.ValueError, "netloc '%s' contains invalid characters under NFKC normalization", netloc)
		}
		if err := t.Tick(1 + 16*(size-1)); err != nil {
			return err
		}
		rest = rest[size:]
	}
	return nil
}

func isHexDigit(c byte) bool { return uint(text.HexValue(c)) < 16 }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// checkAddress checks a host that stands in brackets.
func checkAddress(t *thread, host string) error {
	switch {
	case strings.HasPrefix(host, "v") || strings.HasPrefix(host, "V"):
		if end := 1 + span(t, host[1:], isHexDigit); end == 1 || end+1 >= len(host) || host[end] != '.' {
			return t.ValueErrorf("IPvFuture address is invalid")
		}
	case isIPv4(host):
		return t.ValueErrorf("An IPv4 address cannot be in brackets")
	case !isIPv6(host):
		return t.Raisef(object.ValueError, "%r does not appear to be an IPv4 or IPv6 address", t.NewStr(host))
	}
	return nil
}

func isIPv4(host string) bool {
	octets := strings.SplitN(host, ".", 5)
	for _, octet := range octets {
		if n, err := strconv.ParseUint(octet[:min(len(octet), 4)], 10, 8); err != nil || strconv.Itoa(int(n)) != octet {
			return false
		}
	}
	return len(octets) == 4
}

func isIPv6(host string) bool {
	const groupCount, longest = 8, 45
	address, zone, hasZone := strings.Cut(host, "%")
	if len(address) > longest || hasZone && (zone == "" || strings.Contains(zone, "%")) {
		return false
	}
	if last := strings.LastIndexByte(address, ':') + 1; isIPv4(address[last:]) {
		address = address[:last] + "0:0"
	}
	head, tail, hasGap := strings.Cut(address, "::")
	count := 0
	for _, half := range []string{head, tail} {
		if half == "" {
			continue
		}
		for group := range strings.SplitSeq(half, ":") {
			if _, err := strconv.ParseUint(group, 16, 16); err != nil || len(group) > 4 {
				return false
			}
			count++
		}
	}
	return hasGap && count < groupCount || !hasGap && count == groupCount
}

var nameNetloc = object.Intern("netloc")

func defineNetlocParts(b *object.TypeBuilder, isBytes bool) {
	getter := func(name string, pick func(a authority) part, convert func(t *thread, s string, isBytes bool) (value, error)) {
		b.Getter(name, func(t *thread, self value) (value, error) {
			netloc, err := t.GetAttr(self, nameNetloc)
			if err != nil {
				return object.Nil, err
			}
			s, err := content(t, t.Hold(netloc))
			if err != nil {
				return object.Nil, err
			}
			if found := pick(splitNetloc(s)); found.present {
				return convert(t, found.text, isBytes)
			}
			return object.None, nil
		})
	}
	getter("username", func(a authority) part { return a.username }, textOf)
	getter("password", func(a authority) part { return a.password }, textOf)
	getter("hostname", func(a authority) part { return a.hostname }, hostnameOf)
	getter("port", func(a authority) part { return a.port }, portOf)
}

// hostnameOf lowers a host's name, but not its zone.
func hostnameOf(t *thread, host string, isBytes bool) (value, error) {
	name, _, _ := strings.Cut(host, "%")
	lowered, err := textOf(t, name, isBytes)
	if err == nil {
		lowered, err = t.CallMethod(lowered, object.Intern("lower"))
	}
	if err != nil {
		return object.Nil, err
	}
	zone, err := textOf(t, host[len(name):], isBytes)
	if err != nil {
		return object.Nil, err
	}
	return t.Binary(object.OpAdd, lowered, zone)
}

func portOf(t *thread, digits string, isBytes bool) (value, error) {
	port, err := textOf(t, digits, isBytes)
	if err != nil {
		return object.Nil, err
	}
	if span(t, digits, isDigit) < len(digits) {
		return object.Nil, t.Raisef(object.ValueError, "Port could not be cast to integer value as %r", port)
	}
	if port, err = t.IntOf(port); err == nil && (!port.IsInt() || port.Int64() > 65535) {
		err = t.ValueErrorf("Port out of range 0-65535")
	}
	return port, err
}
