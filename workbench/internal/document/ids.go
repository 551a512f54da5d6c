package document

import (
	"bytes"
	"strconv"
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

func (v *version) freshID() string {
	v.lastID++
	return "ID" + strconv.Itoa(v.lastID)
}
