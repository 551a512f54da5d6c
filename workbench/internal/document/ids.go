package document

import (
	"bytes"
	"strconv"

	"github.com/cpnx/cpnx/cpn"
)

// New objects get ids of the form that CPN Tools needs: "ID" and a number below 2^31.
const (
	// The .cpn writer numbers the inscriptions of new objects from 1, and so stays clear of these.
	lowestID  = 1_000_000
	ceilingID = 1<<31 - 10_000_000
)

// highestID returns a number above which the file has no id.
func highestID(content []byte) int {
	highest := lowestID
	for part := range bytes.SplitSeq(content, []byte("ID")) {
		digits := part[:len(part)-len(bytes.TrimLeft(part, "0123456789"))]
		if number, err := strconv.Atoi(string(digits)); err == nil && number < ceilingID {
			highest = max(highest, number)
		}
	}
	return highest
}

// giveIDs gives one to each object that has none since nothing refers to it, so that edits can.
func (v *version) giveIDs(net *cpn.Net) {
	give := func(id *string) {
		if *id == "" {
			*id = v.freshID()
		}
	}
	for _, d := range withBlocks(net.Declarations) {
		give(&d.ID)
	}
	for _, page := range net.Pages {
		for _, arc := range page.Arcs {
			give(&arc.ID)
		}
		for _, note := range page.Notes {
			give(&note.ID)
		}
	}
	for m := range net.AllMonitors() {
		give(&m.ID)
	}
}

func (v *version) freshID() string {
	v.lastID++
	return "ID" + strconv.Itoa(v.lastID)
}
