// Package topics keeps the latest value of each thing that a window shows, and streams the changes to every window.
package topics

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"sync"
)

// Board holds the topics. A slow reader misses values in between, and never the last.
type Board struct {
	mutex   sync.Mutex
	latest  map[string]Message
	serial  int
	changed chan struct{}
}

// Message is the value of a topic. Serial grows with each value on the board.
type Message struct {
	Topic  string          `json:"topic"`
	Serial int             `json:"serial"`
	Value  json.RawMessage `json:"value"`
}

// New returns an empty board.
func New() *Board { return &Board{latest: map[string]Message{}, changed: make(chan struct{})} }

// Publish replaces the value of a topic. Nil stands for null.
func (b *Board) Publish(topic string, value json.RawMessage) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if old, ok := b.latest[topic]; ok && bytes.Equal(old.Value, value) {
		return
	}
	b.serial++
	b.latest[topic] = Message{topic, b.serial, value}
	close(b.changed)
	b.changed = make(chan struct{})
}

// Since returns the messages after a serial number, in order, and a channel that closes when there are more.
func (b *Board) Since(serial int) (messages []Message, changed <-chan struct{}) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	for _, message := range b.latest {
		if message.Serial > serial {
			messages = append(messages, message)
		}
	}
	slices.SortFunc(messages, func(a, b Message) int { return cmp.Compare(a.Serial, b.Serial) })
	return messages, b.changed
}

// ServeHTTP streams server-sent events, each of which is a list of messages. The first has all topics.
func (b *Board) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/event-stream")
	for sent := 0; ; {
		messages, changed := b.Since(sent)
		if len(messages) > 0 {
			sent = messages[len(messages)-1].Serial
			data, err := json.Marshal(messages)
			if err != nil {
				return
			}
			fmt.Fprintf(w, "data: %s\n\n", data)
		}
		if http.NewResponseController(w).Flush() != nil {
			return
		}
		select {
		case <-changed:
		case <-r.Context().Done():
			return
		}
	}
}
