// Package ltl decides formulas of linear temporal logic, by a search for a run that refutes them.
package ltl
