package httplog

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// slot is where an entry keeps the JSON value of one field.
type slot int

const (
	timeSlot slot = iota
	ipSlot
	methodSlot
	uriSlot
	querySlot
	requestLineSlot
	statusSlot
	authorizationSlot
	requestBodySlot
	responseBodySlot
	requestHeadersSlot
	responseHeadersSlot
	keptSlot
	// Slots for single headers follow.
	fixedSlots
)

var slotNames = map[string]slot{
	"timestamp": timeSlot, "ip": ipSlot, "method": methodSlot, "uri": uriSlot, "query": querySlot,
	"request":    requestLineSlot,
	"statusCode": statusSlot, "headerAuthorization": authorizationSlot, "requestBody": requestBodySlot,
	"responseBody": responseBodySlot, "requestHeaders": requestHeadersSlot, "responseHeaders": responseHeadersSlot,
}

// Fields says where the entries of a log keep each thing that a replay needs.
type Fields struct {
	// members are grouped by the length of their names. For so few names that beats a map.
	members [16][]member
	headers []headerSlot
	isHAR   bool
	// kept is the name of the field in keptSlot.
	kept string
}

// member is a top-level member of an entry, with what lies in it.
type member struct {
	name      string
	locations []location
}

// location is a slot, and the member names that lead down to its value.
type location struct {
	slot  slot
	below []string
}

type headerSlot struct {
	response bool
	name     string
}

// NewFields returns the fields of the Links2CPN log format, but for those that the mapping gives another name.
// A name with dots leads into nested objects. The keys requestHeader.NAME and responseHeader.NAME map one header.
func NewFields(mapping map[string]string) (*Fields, error) {
	f := &Fields{}
	for name, s := range slotNames {
		if _, mapped := mapping[name]; !mapped && s != querySlot && s != requestLineSlot {
			f.add(s, name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(mapping)) {
		s, known := slotNames[name]
		side, header, _ := strings.Cut(name, ".")
		switch {
		case header != "" && (side == "requestHeader" || side == "responseHeader"):
			s, f.headers = fixedSlots+slot(len(f.headers)), append(f.headers,
				headerSlot{side == "responseHeader", header})
		case !known:
			return nil, fmt.Errorf("unknown log field %q: use %s, requestHeader.NAME or responseHeader.NAME",
				name, strings.Join(slices.Sorted(maps.Keys(slotNames)), ", "))
		}
		f.add(s, mapping[name])
	}
	return f, nil
}

// Keep has one more field noted as an entry is read, which spares [Entry.Field] a search for it.
func (f *Fields) Keep(name string) {
	f.kept = name
	f.add(keptSlot, name)
}

func (f *Fields) add(s slot, name string) {
	f.addAt(name, location{slot: s})
	if path := strings.Split(name, "."); len(path) > 1 {
		f.addAt(path[0], location{s, path[1:]})
	}
}

func (f *Fields) addAt(name string, l location) {
	group := &f.members[len(name)%len(f.members)]
	at := slices.IndexFunc(*group, func(m member) bool { return m.name == name })
	if at < 0 {
		at, *group = len(*group), append(*group, member{name: name})
	}
	(*group)[at].locations = append((*group)[at].locations, l)
}

// in returns what lies in a top-level member.
func (f *Fields) in(name []byte) []location {
	group := f.members[len(name)%len(f.members)]
	for i := range group {
		if group[i].name == string(name) {
			return group[i].locations
		}
	}
	return nil
}
