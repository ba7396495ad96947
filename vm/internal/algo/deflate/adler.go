package deflate

import "github.com/capy/capy/vm/internal/meter"

// Adler32 continues the checksum of RFC 1950 from sum, which hash/adler32 has no public way to do.
func Adler32(m *meter.Meter, sum uint32, data string) (uint32, error) {
	const modulus = 65521
	low, high := uint64(sum&0xffff), uint64(sum>>16)
	for {
		part := data[:min(stride, len(data))]
		for i := range len(part) {
			low += uint64(part[i])
			high += low
		}
		low, high, data = low%modulus, high%modulus, data[len(part):]
		if err := m.Tick(len(part) / 4); err != nil || data == "" {
			return uint32(high<<16 | low), err
		}
	}
}
