// Package containment holds only tests, which hold every builtin to the rules of
// the meter and of shared objects. They find what to call in the tables of
// modules and classes, so a new function is covered as soon as it is defined.
package containment
