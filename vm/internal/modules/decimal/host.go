package decimal

import (
	"strings"

	"github.com/capy/capy/vm/internal/object"
	"github.com/capy/capy/vm/live"
)

// ChangedContext returns the current context for a host to compute in, or nil if it has the default settings.
func ChangedContext(t *object.Thread) *live.DecimalContext {
	state, isUsed := object.FindState[*runState](t)
	if !isUsed {
		return nil
	}
	now := state.template.settings
	if !state.current.IsNil() {
		now = currentContext(t).settings
	}
	if now.flags = 0; now == defaultSettings() {
		return nil
	}
	return &live.DecimalContext{
		Precision: now.Precision, Emin: now.Emin, Emax: now.Emax, Capitals: now.capitals, Clamp: now.Clamp,
		Rounding: roundingNames[now.Rounding], Traps: strings.Fields(strings.ReplaceAll(flagNames(now.traps), ",", "")),
	}
}
