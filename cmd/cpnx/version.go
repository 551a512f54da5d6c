package main

import (
	"cmp"
	"runtime/debug"
)

// release is set by the release script. Other builds take their version from the Go toolchain.
var release string

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return cmp.Or(release, info.Main.Version, "(devel)")
	}
	return cmp.Or(release, "(devel)")
}
