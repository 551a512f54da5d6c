package httplog

import (
	"fmt"
	"io"
	"slices"
	"time"
)

// merger reads several logs as one, in the order of their time stamps. Each log keeps its own order, an entry
// without a time stamp stays with the one before it, and at equal times the log named first goes first.
type merger struct {
	heads []head
}

type head struct {
	reader *Reader
	// entry is nil when the next one has yet to be read.
	entry *Entry
	time  time.Time
}

func (m *merger) next() (*Entry, error) {
	for i := 0; i < len(m.heads); i++ {
		if err := m.advance(&m.heads[i]); err == io.EOF {
			m.heads, i = slices.Delete(m.heads, i, i+1), i-1
		} else if err != nil {
			return nil, err
		}
	}
	if len(m.heads) == 0 {
		return nil, io.EOF
	}
	earliest := &m.heads[0]
	for i := range m.heads {
		if m.heads[i].time.Before(earliest.time) {
			earliest = &m.heads[i]
		}
	}
	entry := earliest.entry
	earliest.entry = nil
	return entry, nil
}

func (m *merger) advance(h *head) (err error) {
	if h.entry != nil {
		return nil
	}
	if h.entry, err = h.reader.next(); err != nil || len(m.heads) == 1 {
		return err
	}
	if t, ok := h.entry.time(); ok {
		h.time = t
	} else if h.time.IsZero() && h.entry.Method != "" {
		return fmt.Errorf(
			"%s: line %d: no time stamp to merge the logs by; name its field with --field timestamp=NAME, or join "+
				"the logs in order and pass them as one",
			h.entry.Log, h.entry.Line)
	}
	return nil
}
