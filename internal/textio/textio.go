// Package textio reads a whole input within its size limit, and turns bytes into text.
package textio

import (
	"bytes"
	"io"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/cpnx/cpnx/cpn"
)

// Decode drops a byte order mark and decodes what follows it to UTF-8. Input without one passes unchanged.
func Decode(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// ReadAll reads r to its end, or fails at the input size limit.
func ReadAll(r io.Reader, limits cpn.Limits) ([]byte, error) {
	limit := limits.OrDefaults().InputBytes
	buffer := bytes.NewBuffer(make([]byte, 0, min(sizeOf(r), limit)+bytes.MinRead))
	_, err := buffer.ReadFrom(io.LimitReader(r, limit+1))
	data := buffer.Bytes()
	if int64(len(data)) > limit {
		return nil, &cpn.LimitError{What: "bytes of input", Limit: limit, Flag: "max-input"}
	}
	return data, err
}

// sizeOf guesses how many bytes are to come, which spares copying a large input as its buffer grows.
func sizeOf(r io.Reader) int64 {
	switch r := r.(type) {
	case *bytes.Reader:
		return int64(r.Len())
	case *os.File:
		if info, err := r.Stat(); err == nil {
			return info.Size()
		}
	}
	return 0
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// ReadText is [ReadAll] for a format of lines. It drops a byte order mark, and makes each line end a line feed.
func ReadText(r io.Reader, limits cpn.Limits) (string, error) {
	data, err := ReadAll(Decode(r), limits)
	return lineEnds.Replace(string(data)), err
}
