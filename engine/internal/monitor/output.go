package monitor

import (
	"cmp"
	"os"
	"path"
	"strconv"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/check"
	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/files"
	"github.com/cpnx/cpnx/internal/ml/lib"
	"github.com/cpnx/cpnx/internal/ml/value"
)

// output is a file that is written in pieces. It is closed in between, so a net may have any number of them.
type output struct {
	name    string
	pending []byte
	begun   bool
}

const pieceBytes = 64 << 10

func (o *output) flush(to *files.Set) error {
	flag := os.O_APPEND
	if !o.begun {
		flag = os.O_TRUNC
	} else if len(o.pending) == 0 {
		return nil
	}
	err := to.Put(o.name, flag, o.pending)
	o.pending, o.begun = o.pending[:0], true
	return err
}

func (s *Set) settings() lib.Settings { return lib.Settings{Thread: s.thread} }

func (s *Set) files() *files.Set { return s.state.Store.Files }

// newOutput returns the file of a monitor, or nil if it has none.
func (s *Set) newOutput(m *check.Monitor) *output {
	folder := s.settings().Folder()
	switch {
	case m.Node.Kind == cpn.WriteInFile && !m.Node.Disabled:
		return &output{name: path.Join(folder, strings.TrimSuffix(m.Name+"."+m.Node.Extension, "."))}
	case m.Node.Kind.Collects() && m.Node.Logging && !s.files().Discards(folder):
		return &output{name: path.Join(folder, "logfiles", m.Name+".log"), pending: []byte("#data counter step time\n")}
	}
	return nil
}

// Flush writes what the monitors have put out so far.
func (s *Set) Flush() (err error) {
	for _, o := range s.outputs {
		if o != nil {
			err = cmp.Or(err, o.flush(s.files()))
		}
	}
	return err
}

func (s *Set) write(m *check.Monitor, text string) {
	if o := s.outputs[m.Index]; o != nil {
		o.pending = append(o.pending, text...)
		s.flushIfFull(o)
	}
}

func (s *Set) flushIfFull(o *output) {
	if len(o.pending) >= pieceBytes {
		s.failed = o.flush(s.files())
	}
}

func (s *Set) log(m *check.Monitor, x ml.Value, count int64) {
	o := s.outputs[m.Index]
	line := append(o.pending, formatNumber(x, m.Data.Real, s.settings().Decimals())...)
	line = strconv.AppendInt(append(line, ' '), count, 10)
	line = strconv.AppendInt(append(line, ' '), s.state.Steps, 10)
	line = append(append(line, ' '), s.state.Net.FormatTime(s.state.Clock)...)
	o.pending = append(line, '\n')
	s.flushIfFull(o)
}

func formatNumber(x ml.Value, isReal bool, decimals int) string {
	if isReal {
		return value.FormatFixed(x.Real(), decimals)
	}
	return value.FormatInt(x)
}
