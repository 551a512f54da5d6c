package linkexpr

import (
	"slices"
	"strings"

	"github.com/cpnx/cpnx/internal/httpmap/jsonscan"
)

// cursor is a reference on its way into a body, with the part of its pointer that is still to follow.
type cursor struct {
	ref  int
	rest []string
}

// fork is the cursors that have come to one value. Where they go from there is worked out when a body first needs it.
type fork struct {
	cursors []cursor
	planned bool
	// members lead into an object. dotted is set if one of their names has a dot.
	members []branch
	dotted  bool
	// indexed go into one element of an array, and each, with or without a *, into all.
	indexed []cursor
	each    *fork
	// left counts the segments of all cursors. even is set if they all go into an array in the same way, and wraps if
	// they all go into one member of an object, and on from there.
	left        int
	even, wraps bool
}

type branch struct {
	name string
	next *fork
}

func (f *fork) plan() {
	if f.planned {
		return
	}
	f.planned = true
	f.each = &fork{}
	for _, c := range f.cursors {
		if len(c.rest) == 0 {
			f.each.cursors = append(f.each.cursors, c)
			continue
		}
		name := c.rest[0]
		f.left += len(c.rest)
		if !slices.ContainsFunc(f.members, func(b branch) bool { return b.name == name }) {
			f.members = append(f.members, branch{name, advance(f.cursors, name)})
		}
		f.dotted = f.dotted || strings.Contains(name, ".")
		switch {
		case name == "*":
			f.each.cursors = append(f.each.cursors, cursor{c.ref, c.rest[1:]})
		case name != "" && strings.Trim(name, "0123456789") == "":
			f.indexed = append(f.indexed, c)
		default:
			f.each.cursors = append(f.each.cursors, c)
		}
	}
	stars := slices.ContainsFunc(f.members, func(b branch) bool { return b.name == "*" })
	if !stars && len(f.indexed) == 0 {
		f.each = f
	}
	f.even = len(f.indexed) == 0 && (!stars || len(f.members) == 1)
	f.wraps = len(f.members) == 1 && !f.dotted &&
		!slices.ContainsFunc(f.cursors, func(c cursor) bool { return len(c.rest) < 2 })
}

// advance returns the cursors whose next segment is the given one, moved past it.
func advance(cursors []cursor, segment string) *fork {
	moved := &fork{}
	for _, c := range cursors {
		if len(c.rest) > 0 && c.rest[0] == segment {
			moved.cursors = append(moved.cursors, cursor{c.ref, c.rest[1:]})
		}
	}
	return moved
}

// splitDotted reads a segment such as "authentication.bid" as two, unless the object has that very key.
func (f *fork) splitDotted(object []byte) *fork {
	split := &fork{cursors: slices.Clone(f.cursors)}
	for i, c := range f.cursors {
		if len(c.rest) > 0 && strings.Contains(c.rest[0], ".") && jsonscan.Find(object, c.rest[0]) == nil {
			split.cursors[i].rest = slices.Concat(strings.SplitN(c.rest[0], ".", 2), c.rest[1:])
		}
	}
	split.plan()
	return split
}
