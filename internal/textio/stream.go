package textio

import (
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
)

// DecodeDeclared decodes the rest of an XML stream that came through [Decode], from the encoding that it declares.
func DecodeDeclared(name string, r io.Reader) (io.Reader, error) {
	if strings.HasPrefix(withoutSeparators.Replace(strings.ToUpper(name)), "UTF16") {
		return r, nil // its declaration could be read, so it has been decoded
	}
	named, err := encodingNamed(name)
	if err != nil || named == unicode.UTF8 {
		return r, err
	}
	return named.NewDecoder().Reader(r), nil
}
