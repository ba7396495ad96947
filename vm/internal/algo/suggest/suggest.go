// Package suggest finds the name that a misspelt one was meant to be.
//
// It compares names by edit distance, and suggests nothing unless a candidate is close.
package suggest

const (
	maxCandidates = 750
	maxLength     = 40
	// A change of case costs half as much as any other edit.
	editCost, caseCost = 2, 1
)

// Nearest returns the first candidate at the least distance from name, if no
// more than about a third of the two differs, and otherwise "".
func Nearest(name string, candidates []string) string {
	if len(candidates) > maxCandidates || len(name) > maxLength {
		return ""
	}
	best, bestDistance := "", len(name)*editCost+1
	for _, candidate := range candidates {
		if candidate == name || len(candidate) > maxLength {
			continue
		}
		allowed := min((len(name)+len(candidate)+3)*editCost/6, bestDistance-1)
		if max(len(name)-len(candidate), len(candidate)-len(name))*editCost > allowed {
			continue
		}
		if d := distance(name, candidate); d <= allowed {
			best, bestDistance = candidate, d
		}
	}
	return best
}

func distance(a, b string) int {
	var row [maxLength + 1]int
	for j := range len(b) + 1 {
		row[j] = j * editCost
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] += editCost
		for j := range len(b) {
			diagonal, row[j+1] = row[j+1], min(diagonal+substitution(a[i], b[j]), row[j]+editCost, row[j+1]+editCost)
		}
	}
	return row[len(b)]
}

func substitution(a, b byte) int {
	switch lower := a | 0x20; {
	case a == b:
		return 0
	case lower == b|0x20 && 'a' <= lower && lower <= 'z':
		return caseCost
	}
	return editCost
}
