package cpnx

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"slices"

	"github.com/cpnx/cpnx/internal/phrase"
	"github.com/cpnx/cpnx/internal/xmlio"
	"github.com/cpnx/cpnx/internal/yamlio"
)

// input is what a format is recognised by.
type input struct {
	// text is in UTF-8.
	text []byte
	// root is the first element, if the text is XML.
	root xml.Name
}

func hasRoot(name string) func(*input) bool {
	return func(in *input) bool { return in.root.Local == name }
}

func hasTopKey(names ...string) func(*input) bool {
	return func(in *input) bool {
		has := func(name string) bool { return yamlio.HasTopKey(in.text, name) }
		return in.root.Local == "" && slices.ContainsFunc(names, has)
	}
}

// recognise returns the format that reads the text.
func recognise(text []byte) (Format, error) {
	in := &input{text: text}
	content := bytes.TrimSpace(text)
	if len(content) == 0 {
		return Format{}, errors.New("the file is empty")
	}
	if content[0] == '<' {
		var err error
		if in.root, err = xmlio.RootName(text); err != nil {
			return Format{}, err
		}
	}
	var marks []string
	for _, format := range Formats() {
		if format.read == nil {
			continue
		}
		if format.recognises(in) {
			return format, nil
		}
		marks = append(marks, fmt.Sprintf("%s (%s)", format.KnownBy, format.Title))
	}
	problem := "not a net in a known format"
	if in.root.Local != "" {
		problem += fmt.Sprintf(": the root element is <%s>", in.root.Local)
	}
	return Format{}, fmt.Errorf("%s; a net has %s", problem, phrase.Or(marks))
}
