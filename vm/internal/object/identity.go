package object

import "hash/fnv"

// firstAddress makes identities look like the addresses that CPython prints.
const firstAddress = 0x7f0000000000

// ID returns id(v). It is a serial number rather than an address, so that it is
// the same on every run and tells a script nothing about the process.
func (t *Thread) ID(v Value) int64 {
	if v.IsImmediate() {
		// Objects are even, so these cannot meet them.
		return int64((v.n<<3 ^ v.n>>61*0x9E3779B97F4A7C10 | uint64(v.p.kind-KindInt)<<1 | 1) &^ (1 << 63))
	}
	return firstAddress + int64(t.serial(v.p))<<4
}

// IdentityHash is the hash of an object that is equal only to itself.
func (t *Thread) IdentityHash(v Value) int64 {
	if class := v.AsType(); class != nil && class.IsShared() {
		// Shared containers hold such classes, so the hash cannot be the run's.
		h := fnv.New32a()
		_, _ = h.Write([]byte(class.name))
		return int64(h.Sum32())
	}
	return t.ID(v) >> 4
}

func (t *Thread) serial(h *Header) uint32 {
	if h.flags&flagShared == 0 && !usesAux(h.kind) {
		if h.aux == 0 {
			t.serials++
			h.aux = t.serials
		}
		return h.aux
	}
	serial, ok := t.serialOf[h]
	if !ok {
		if t.serialOf == nil {
			t.serialOf = map[*Header]uint32{}
		}
		t.Charge(serialEntrySize)
		t.serials++
		serial = t.serials
		t.serialOf[h] = serial
	}
	return serial
}

const serialEntrySize = 40

func usesAux(kind Kind) bool { return kind == KindStr || kind == KindTuple }

// forgetDeadSerials drops the identities of what the last walk did not reach.
func (t *Thread) forgetDeadSerials() {
	for h := range t.serialOf {
		if h.flags&flagShared == 0 && h.mark != t.epoch {
			delete(t.serialOf, h)
		}
	}
}

// EnterRepr reports whether v's repr may go on: false means that v contains
// itself. After true, the caller must call LeaveRepr.
func (t *Thread) EnterRepr(v Value) bool {
	if v.p.flags&flagInRepr != 0 {
		return false
	}
	if v.p.flags&flagShared == 0 {
		v.p.flags |= flagInRepr
	}
	return true
}

// LeaveRepr undoes EnterRepr.
func (t *Thread) LeaveRepr(v Value) {
	if v.p.flags&flagShared == 0 {
		v.p.flags &^= flagInRepr
	}
}
