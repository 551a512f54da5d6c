package xmlio

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/internal/textio"
)

const utf8Name = "UTF-8"

var declaration = regexp.MustCompile(`(?s)^(?:\s|<!--.*?-->)*<\?xml\s[^>]*?encoding\s*=\s*["']([^"'>]*)["']`)

// declaredEncoding returns the name in the XML declaration, if there is one, and where it starts.
func declaredEncoding(data []byte) (name string, at int) {
	const head = 16 << 10
	found := declaration.FindSubmatchIndex(data[:min(len(data), head)])
	if found == nil {
		return "", 0
	}
	return string(data[found[2]:found[3]]), found[2]
}

// Decode returns any text in UTF-8. Its encoding is that of its byte order mark, or else the one given, or else the one
// in its XML declaration. The result declares UTF-8 if it declares anything, so decoding it again changes nothing.
func Decode(data []byte, encoding string) ([]byte, error) {
	declared, _ := declaredEncoding(data)
	encoding = cmp.Or(encoding, declared, utf8Name)
	text, err := textio.ToUTF8(data, encoding)
	if err != nil {
		return nil, err
	}
	name, at := declaredEncoding(text)
	switch {
	case name == "" && declared != "":
		return nil, fmt.Errorf("the file is not in %s (name its encoding with --encoding)", encoding)
	case name == "" || strings.EqualFold(name, utf8Name):
		return text, nil
	}
	return slices.Concat(text[:at], []byte(utf8Name), text[at+len(name):]), nil
}
