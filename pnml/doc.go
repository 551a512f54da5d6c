// Package pnml reads and writes the Petri Net Markup Language of ISO/IEC 15909-2.
//
// [Read] takes place/transition, symmetric and high-level nets, as the standard has them and as tools really write
// them, and turns their terms into CPN ML. [Write] gives a high-level net that loses nothing, [WriteSymmetric] a
// symmetric net, [WritePT] a place/transition net, and [WriteProM] one in the dialect of process mining.
package pnml

const (
	// format marks the kept XML that this package leaves in [cpn.Kept].
	format    = "pnml"
	namespace = "http://www.pnml.org/version-2009/grammar/pnml"

	// tool and version mark our tool-specific data.
	tool    = "cpnx"
	version = 1
	// monitorVersion marks the data that version 1 lacks, and is the newest that is read.
	monitorVersion = 2
)
