// Package examples holds the files that "cpnx example" writes out.
package examples

import "embed"

// Files has the example nets, specifications, designs and logs, by file name.
//
//go:embed *.cpn *.cpnx *.yaml *.log
var Files embed.FS
