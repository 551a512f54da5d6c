package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"

	"golang.org/x/term"

	"github.com/cpnx/cpnx/engine/script"
)

// longestShown is how many characters of a value the prompt prints.
const longestShown = 4000

// prompt is an ML top level. A fault or Ctrl-C ends only the evaluation.
func (e *evaluation) prompt() error {
	e.clearProgress()
	fmt.Fprintln(e.c.App.ErrWriter,
		`End your ML with ";" or an empty line. Tab completes names, Ctrl-C interrupts, and Ctrl-D leaves.`)
	editor := newLineEditor(e.session.Completions)
	for {
		text, err := e.readML(editor)
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		ctx, done := callOf(e.c).interruptible(e.c.Context)
		err = withCause(ctx, e.session.Run(ctx, script.Text{Name: "input", ML: text}, e.showBriefly))
		done()
		e.clearProgress()
		if e.c.Context.Err() != nil {
			return context.Cause(e.c.Context)
		}
		report(e.c.App.ErrWriter, err)
	}
}

func (e *evaluation) showBriefly(b script.Binding) {
	if len(b.Value) > longestShown {
		b.Value = fmt.Sprintf("%.*s... (%d characters)", longestShown, b.Value, len(b.Value))
	}
	e.show(b)
}

// readML reads lines until they make up some declarations, or a fault that no further line can mend.
func (e *evaluation) readML(editor *lineEditor) (string, error) {
	var text string
	for prompt := "- "; ; prompt = "= " {
		line, err := editor.readLine(e.c.Context, prompt)
		if errors.Is(err, errInterrupted) && e.c.Context.Err() == nil {
			return "", nil
		} else if err != nil {
			return "", err
		}
		text += line + "\n"
		line = strings.TrimSpace(line)
		if (line == "" || endsInput.MatchString(line)) && !e.session.Unfinished(text) {
			return strings.TrimSpace(text), nil
		}
	}
}

var (
	endsInput = regexp.MustCompile(`;\s*(\(\*.*\*\))?$`)
	lastName  = regexp.MustCompile(`[A-Za-z][\w'.]*$`)
)

// lineEditor reads lines from the terminal, with history and completion.
type lineEditor struct {
	*term.Terminal
	// interrupted is set if Ctrl-C has ended the line.
	interrupted bool
	completions func(prefix string) []string
}

func newLineEditor(completions func(prefix string) []string) *lineEditor {
	editor := &lineEditor{completions: completions}
	editor.Terminal = term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{keyReader{editor}, os.Stderr}, "")
	editor.AutoCompleteCallback = editor.complete
	return editor
}

// keyReader makes Ctrl-C drop the line, where package term would end the input.
type keyReader struct{ editor *lineEditor }

func (r keyReader) Read(keys []byte) (int, error) {
	const ctrlC, dropLine = 3, "\x05\x15\r"
	n, err := os.Stdin.Read(keys)
	if bytes.IndexByte(keys[:n], ctrlC) >= 0 {
		r.editor.interrupted = true
		n = copy(keys, dropLine)
	}
	return n, err
}

// readLine has the terminal in raw mode only while it waits, so that Ctrl-C is a signal during an evaluation.
func (editor *lineEditor) readLine(ctx context.Context, prompt string) (string, error) {
	terminal := int(os.Stdin.Fd())
	before, err := term.MakeRaw(terminal)
	if err != nil {
		return "", err
	}
	defer term.Restore(terminal, before)
	if width, height, err := term.GetSize(terminal); err == nil && width > 0 {
		_ = editor.SetSize(width, height) // it fails only if writing does, and then so does ReadLine
	}
	editor.SetPrompt(prompt)
	editor.interrupted = false
	var line string
	read := make(chan error, 1)
	go func() {
		var err error
		line, err = editor.ReadLine()
		read <- err
	}()
	select {
	case <-ctx.Done():
		return "", context.Cause(ctx)
	case err = <-read:
	}
	if errors.Is(err, io.EOF) {
		fmt.Fprint(os.Stderr, "\r\n")
	} else if editor.interrupted {
		err = errInterrupted
	}
	return line, err
}

// complete extends the name before the cursor as far as all choices agree, or else lists them.
func (editor *lineEditor) complete(line string, cursor int, key rune) (newLine string, newCursor int, ok bool) {
	const mostListed = 60
	if key != '\t' {
		return "", 0, false
	}
	prefix := lastName.FindString(line[:cursor])
	if prefix == "" {
		return line[:cursor] + "  " + line[cursor:], cursor + 2, true
	}
	choices := editor.completions(prefix)
	if len(choices) == 0 {
		return "", 0, false
	}
	common := choices[0]
	for !strings.HasPrefix(choices[len(choices)-1], common) { // they are sorted
		common = common[:len(common)-1]
	}
	if len(choices) > mostListed {
		choices = append(choices[:mostListed], "...")
	}
	if common == prefix && len(choices) > 1 {
		fmt.Fprintln(plainWriter{editor}, strings.Join(choices, "  "))
	}
	more := common[len(prefix):]
	return line[:cursor] + more + line[cursor:], cursor + len(more), true
}
