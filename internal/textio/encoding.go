package textio

import (
	"bytes"
	"fmt"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ToUTF8 decodes data from the named encoding, unless it starts with a byte order mark. Bytes that the encoding does
// not have are an error, except in UTF-8: that passes unchanged, and its parser refuses them.
func ToUTF8(data []byte, name string) ([]byte, error) {
	if hasByteOrderMark(data) {
		text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
		return text, err
	}
	named, err := encodingNamed(name)
	if err != nil {
		return nil, err
	}
	if named == unicode.UTF8 {
		return data, nil
	}
	text, err := named.NewDecoder().Bytes(data)
	if err != nil {
		return nil, err
	}
	// A decoder turns bad bytes into U+FFFD, which only the encodings of all Unicode can hold themselves.
	if before, _, found := bytes.Cut(text, []byte("\uFFFD")); found {
		if _, err := named.NewEncoder().String("\uFFFD"); err != nil {
			line := 1 + bytes.Count(before, []byte("\n"))
			return nil, fmt.Errorf("line %d: invalid %s (name the file's encoding with --encoding)", line, name)
		}
	}
	return text, nil
}

func hasByteOrderMark(data []byte) bool {
	head := string(data[:min(len(data), 3)])
	return head == "\uFEFF" || strings.HasPrefix(head, "\xFF\xFE") || strings.HasPrefix(head, "\xFE\xFF")
}

var withoutSeparators = strings.NewReplacer("-", "", "_", "")

// encodingNamed asks IANA's list first, since the web's takes ISO-8859-1 for Windows-1252.
func encodingNamed(name string) (encoding.Encoding, error) {
	if strings.EqualFold(name, "ASCII") || strings.EqualFold(name, "US-ASCII") {
		return unicode.UTF8, nil
	}
	for _, spelling := range []string{name, withoutSeparators.Replace(name)} {
		if found, _ := ianaindex.IANA.Encoding(spelling); found != nil {
			return found, nil
		}
		if found, _ := htmlindex.Get(spelling); found != nil && found != encoding.Replacement {
			return found, nil
		}
	}
	return nil, fmt.Errorf("%q: unknown encoding (--encoding takes names such as utf-8, windows-1251 or gbk)", name)
}
