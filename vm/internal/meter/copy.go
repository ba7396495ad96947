package meter

// CopyPiece is how many elements are copied between two looks at the clock. A
// copy into fresh memory takes a page fault every 4 KiB, so it is far slower
// than the operations that are charged for it suggest.
const CopyPiece = 1 << 15

// Copy is the builtin copy, for slices that do not overlap and whose length a
// script controls. It charges nothing, and stops halfway if the run ends.
func Copy[T any](m *Meter, to, from []T) error {
	for len(from) > CopyPiece && len(to) > CopyPiece {
		copy(to, from[:CopyPiece])
		to, from = to[CopyPiece:], from[CopyPiece:]
		if err := m.CheckClock(); err != nil {
			return err
		}
	}
	copy(to, from)
	return nil
}

// Regrow returns a copy of items with room for capacity, which the caller has
// reserved. If the run ends first, it returns items.
func Regrow[T any](m *Meter, items []T, capacity int) ([]T, error) {
	if len(items) <= CopyPiece {
		return append(make([]T, 0, capacity), items...), nil
	}
	grown := make([]T, len(items), capacity)
	if err := Copy(m, grown, items); err != nil {
		return items, err
	}
	return grown, nil
}

// CopyText is Copy from a string.
func (m *Meter) CopyText(to []byte, from string) error {
	const piece = 8 * CopyPiece
	for len(from) > piece && len(to) > piece {
		copy(to, from[:piece])
		to, from = to[piece:], from[piece:]
		if err := m.CheckClock(); err != nil {
			return err
		}
	}
	copy(to, from)
	return nil
}
