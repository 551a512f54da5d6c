package xes

import (
	"bytes"
	"encoding/xml"
)

// Head and Tail stand around the traces of a log.
const (
	Head = `<?xml version="1.0" encoding="UTF-8"?>
<log xes.version="1849-2016" xes.features="" xmlns="http://www.xes-standard.org/">
	<extension name="Concept" prefix="concept" uri="http://www.xes-standard.org/concept.xesext"/>
	<extension name="Time" prefix="time" uri="http://www.xes-standard.org/time.xesext"/>
	<extension name="Organizational" prefix="org" uri="http://www.xes-standard.org/org.xesext"/>
	<classifier name="Activity" keys="concept:name"/>
`
	Tail = "</log>\n"
)

// Type is the element of an attribute.
type Type string

// The types that are written.
const (
	String  Type = "string"
	Date    Type = "date"
	Int     Type = "int"
	Float   Type = "float"
	Boolean Type = "boolean"
)

// Attribute is a value of an event, spelled as XML Schema does.
type Attribute struct {
	Type       Type
	Key, Value string
}

// TraceText is a trace that is being written.
type TraceText struct{ text bytes.Buffer }

// NewTrace starts the trace of a case.
func NewTrace(name string) *TraceText {
	t := &TraceText{}
	t.text.WriteString("\t<trace>\n")
	t.attribute("\t\t", Attribute{String, NameKey, name})
	return t
}

// Add adds an event.
func (t *TraceText) Add(event []Attribute) {
	t.text.WriteString("\t\t<event>\n")
	for _, a := range event {
		t.attribute("\t\t\t", a)
	}
	t.text.WriteString("\t\t</event>\n")
}

// End returns the whole element.
func (t *TraceText) End() []byte {
	t.text.WriteString("\t</trace>\n")
	return t.text.Bytes()
}

func (t *TraceText) attribute(indent string, a Attribute) {
	t.text.WriteString(indent + "<" + string(a.Type) + ` key="`)
	xml.EscapeText(&t.text, []byte(a.Key)) // a Buffer never fails
	t.text.WriteString(`" value="`)
	xml.EscapeText(&t.text, []byte(a.Value))
	t.text.WriteString("\"/>\n")
}
