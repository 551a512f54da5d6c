package experiment

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"os"
	"path/filepath"
)

const storeVersion = 1

// header is the first line of a file of runs.
type header struct {
	Version int `json:"cpnx-experiment"`
	identity
}

// line is each further one. The checksum covers the experiment's ID and the record.
type line struct {
	Checksum uint32          `json:"checksum"`
	Record   json.RawMessage `json:"record"`
}

func checksum(id string, record []byte) uint32 {
	return crc32.Update(crc32.ChecksumIEEE([]byte(id)), crc32.IEEETable, record)
}

// journal is a file of runs, in the order in which they ended. It is only appended to, a line at a time, so that a
// crash or a full disk can harm only the last line.
type journal struct {
	file *os.File
	id   string
	// lines reads the runs that were there when the file was opened. It is nil once they are used up.
	lines *bufio.Reader
	// early has those that were read before their turn.
	early map[int64]*record
	// damaged counts the lines that were passed over.
	damaged int
}

// openJournal opens a file of runs to read it.
func (e *Experiment) openJournal(path string) (*journal, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	return e.readJournal(file)
}

// extendJournal opens a file of runs to read it and to add to it. It makes the file if there is none.
func (e *Experiment) extendJournal(path string) (*journal, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return nil, err
	}
	if err := e.begin(file); err != nil {
		file.Close()
		return nil, err
	}
	j, err := e.readJournal(file)
	if err != nil {
		return nil, err
	}
	if err := endLine(file); err != nil {
		file.Close()
		return nil, err
	}
	return j, nil
}

// begin writes the header, or what is missing of it.
func (e *Experiment) begin(file *os.File) error {
	first, err := json.Marshal(header{storeVersion, e.identity})
	if err != nil {
		return err
	}
	first = append(first, '\n')
	start, err := io.ReadAll(io.NewSectionReader(file, 0, int64(len(first))))
	if rest, found := bytes.CutPrefix(first, start); err == nil && found && len(rest) > 0 {
		_, err = file.Write(rest)
	}
	return err
}

// endLine keeps a line that was cut short from spoiling the next.
func endLine(file *os.File) error {
	info, err := file.Stat()
	if err != nil {
		return err
	}
	last := make([]byte, 1)
	if _, err := file.ReadAt(last, info.Size()-1); err != nil || last[0] == '\n' {
		return err
	}
	_, err = file.WriteString("\n")
	return err
}

func (e *Experiment) readJournal(file *os.File) (*journal, error) {
	lines := bufio.NewReader(io.NewSectionReader(file, 0, math.MaxInt64))
	first, err := lines.ReadBytes('\n')
	var stored header
	malformed := json.Unmarshal(first, &stored) != nil
	mismatch := stored.mismatch(e.identity)
	switch {
	case errors.Is(err, io.EOF):
		err = fmt.Errorf("%s is cut short in its first line", file.Name())
	case err != nil:
	case stored.Version > storeVersion:
		err = fmt.Errorf("%s has version %d of the format, and needs a newer cpnx", file.Name(), stored.Version)
	case malformed || stored.Version < 1:
		err = fmt.Errorf("%s does not hold the runs of an experiment", file.Name())
	case mismatch != "":
		err = fmt.Errorf("%s %s", file.Name(), mismatch)
	default:
		return &journal{file: file, id: e.ID(), lines: lines, early: map[int64]*record{}}, nil
	}
	file.Close()
	return nil, err
}

// take returns a stored run, or nil if there is none. Runs must be asked for in rising order.
func (j *journal) take(run int64) (*record, error) {
	for j.early[run] == nil && j.lines != nil {
		text, err := j.lines.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			j.lines = nil
		} else if err != nil {
			return nil, err
		}
		if len(bytes.TrimSpace(text)) == 0 {
			continue
		}
		if r := j.parse(text); r == nil {
			j.damaged++
		} else if r.Run >= run {
			j.early[r.Run] = r
		}
	}
	found := j.early[run]
	delete(j.early, run)
	return found, nil
}

func (j *journal) parse(text []byte) *record {
	var l line
	if json.Unmarshal(text, &l) != nil || l.Checksum != checksum(j.id, l.Record) {
		return nil
	}
	var r record
	if json.Unmarshal(l.Record, &r) != nil {
		return nil
	}
	return &r
}

func (j *journal) add(r *record) error {
	text, err := json.Marshal(r)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(j.file, "{\"checksum\":%d,\"record\":%s}\n", checksum(j.id, text), text)
	return err
}

// finish reports the errors that a network file system holds back.
func (j *journal) finish() error { return cmp.Or(j.file.Sync(), j.file.Close()) }
