package capy

import "github.com/capy/capy/capability"

// HasModule reports whether capy has a module of this dotted name, authorised or not.
func HasModule(name string) bool { return capability.HasModule(name) }

// What programs may do.
type (
	// Rules is the editable description of a Policy. [capability.Rules] documents the fields.
	Rules = capability.Rules
	// Policy answers what a program may do. It is immutable, and [NewPolicy] makes one.
	Policy = capability.Policy
	// Limits bounds one run or step. [capability.Limits] documents the fields.
	Limits = capability.Limits
)

// NewPolicy returns the policy that rules describes.
func NewPolicy(rules Rules) *Policy { return capability.NewPolicy(rules) }

// DefaultRules authorises every built-in module.
func DefaultRules() Rules { return capability.DefaultRules() }

// DefaultLimits returns the limits that apply when the host sets none.
func DefaultLimits() Limits { return capability.DefaultLimits() }

// SmolagentsRules matches the defaults of smolagents' local executor.
func SmolagentsRules() Rules { return capability.SmolagentsRules() }

// SmolagentsLimits is DefaultLimits with smolagents' cap on printed output.
func SmolagentsLimits() Limits { return capability.SmolagentsLimits() }

// GradingRules grants all that stays inside the VM, for grading programs that were written for CPython.
func GradingRules() Rules { return capability.GradingRules() }

// GradingLimits is DefaultLimits with 1 GiB of memory.
func GradingLimits() Limits { return capability.GradingLimits() }
