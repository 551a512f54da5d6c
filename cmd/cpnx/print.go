package main

import (
	"encoding/json"
	"fmt"
	"io"
	"unicode"
	"unicode/utf8"

	"github.com/urfave/cli/v2"

	"github.com/cpnx/cpnx/cpn"
)

func jsonFlag() cli.Flag {
	return &cli.BoolFlag{Name: "json", Usage: "print one JSON object"}
}

func printJSON[T any](c *cli.Context, result T) error {
	encoder := json.NewEncoder(c.App.Writer)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(result)
}

func printDiagnostics(w io.Writer, path string, diagnostics cpn.Diagnostics) {
	for _, d := range diagnostics {
		fmt.Fprintln(w, d.In(displayName(path)))
	}
}

// textOut is standard output for results that people read.
func textOut(c *cli.Context) io.Writer { return plainWriter{c.App.Writer} }

// plainWriter spells out control characters, so that names and tokens cannot send codes to a terminal.
type plainWriter struct{ w io.Writer }

func (p plainWriter) Write(text []byte) (int, error) {
	plain := make([]byte, 0, len(text))
	for rest := text; len(rest) > 0; {
		r, size := utf8.DecodeRune(rest)
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			plain = fmt.Appendf(plain, `\%03d`, r)
		} else {
			plain = append(plain, rest[:size]...)
		}
		rest = rest[size:]
	}
	if _, err := p.w.Write(plain); err != nil {
		return 0, err
	}
	return len(text), nil
}

// stickyWriter remembers the first failed write, so that no command can end well on a short output.
type stickyWriter struct {
	w   io.Writer
	err error
}

func (s *stickyWriter) Write(data []byte) (n int, err error) {
	if s.err == nil {
		n, s.err = s.w.Write(data)
	}
	return n, s.err
}
