// Package statefile is the outside of a saved state: its version, its sections and its checksum.
// docs/state.md describes the format.
package statefile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
)

// Version is that of the states that this release writes. It reads all earlier ones too.
const Version = 2

// magic is not text, and shows a transfer that has changed line ends.
const magic = "\x89capy\r\n"

// Section says what a part of a state holds. A state has at most one of each, in this order.
type Section byte

// The sections.
const (
	// Image is an executor between two steps.
	Image Section = iota + 1
	// Journal is the inputs of a step that was paused after that.
	Journal
	// Notes is whatever a host keeps with a state. capy neither writes nor reads it.
	Notes
	sectionEnd
)

const lengthSize, checksumSize = 8, crc32.Size

// Begin returns the start of a state. [Append] adds each section, and [Seal] ends it.
func Begin() []byte { return append([]byte(magic), Version) }

// Append adds a section, whose content write appends.
func Append(state []byte, section Section, write func([]byte) ([]byte, error)) ([]byte, error) {
	state = binary.BigEndian.AppendUint64(append(state, byte(section)), 0)
	start := len(state)
	state, err := write(state)
	if err != nil {
		return nil, err
	}
	binary.BigEndian.PutUint64(state[start-lengthSize:], uint64(len(state)-start))
	return state, nil
}

// Seal adds the checksum.
func Seal(state []byte) []byte {
	return binary.BigEndian.AppendUint32(state, crc32.ChecksumIEEE(state))
}

var errDamaged = errors.New("it is damaged or cut short")

// Open checks a state, and returns its sections as parts of it.
func Open(state []byte) (map[Section][]byte, error) {
	rest, ok := bytes.CutPrefix(state, []byte(magic))
	if !ok {
		return nil, errors.New("it is not a state that capy saved")
	}
	end := len(state) - checksumSize
	if len(rest) <= checksumSize || crc32.ChecksumIEEE(state[:end]) != binary.BigEndian.Uint32(state[end:]) {
		return nil, errDamaged
	}
	if version := rest[0]; version == 0 || version > Version {
		return nil, fmt.Errorf("it is of version %d, and this release of capy reads up to version %d", version, Version)
	}
	sections, last := map[Section][]byte{}, Section(0)
	for rest = rest[1 : len(rest)-checksumSize]; len(rest) > 0; {
		if len(rest) <= lengthSize {
			return nil, errDamaged
		}
		section, length, content := Section(rest[0]), binary.BigEndian.Uint64(rest[1:]), rest[1+lengthSize:]
		if section <= last || section >= sectionEnd || length > uint64(len(content)) {
			return nil, errDamaged
		}
		sections[section], rest, last = content[:length:length], content[length:], section
	}
	return sections, nil
}
