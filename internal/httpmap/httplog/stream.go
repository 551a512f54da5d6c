package httplog

import (
	"context"
	"errors"
	"io"
	"iter"
	"runtime"
)

// batchesAhead bounds what is read and not yet used.
const batchesAhead = 4

// batch is some entries, or the errors that came in their place.
type batch struct {
	entries []Entry
	errs    []error
	values  [][]byte
	// memory is that of a window, and holds no entry of a later batch.
	memory []byte
}

// Entries yields the entries of logs in the order of their time stamps, each valid until the next. It goes on after
// a [*BadLine], and ends after any other error, such as that of the context.
//
// The logs are read on another goroutine, so a read that is under way may outlast a loop that ends early.
func Entries(ctx context.Context, logs []*Reader) iter.Seq2[*Entry, error] {
	return func(yield func(*Entry, error) bool) {
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		full, free := make(chan *batch, batchesAhead), make(chan *batch, batchesAhead+2)
		go readAhead(ctx, logs, full, free)
		for ctx.Err() == nil {
			select {
			case <-ctx.Done():
			case b := <-full:
				b.fetch()
				for i, err := range b.errs {
					if err == io.EOF || !yield(&b.entries[i], err) || endsReading(err) {
						return
					}
				}
				*b = batch{b.entries[:0], b.errs[:0], b.values[:0], b.memory}
				free <- b
			}
		}
		yield(nil, ctx.Err())
	}
}

func endsReading(err error) bool {
	_, bad := errors.AsType[*BadLine](err)
	return err != nil && !bad
}

func readAhead(ctx context.Context, logs []*Reader, full chan<- *batch, free <-chan *batch) {
	b := &batch{}
	var spare [][]byte
	handOver := func() {
		select {
		case full <- b:
		case <-ctx.Done():
		}
		select {
		case b = <-free:
		default:
			b = &batch{}
		}
		if b.memory != nil {
			spare = append(spare, b.memory)
			b.memory = nil
		}
	}
	// A read may wait for long, and what has been read must not wait with it.
	swap := func(used []byte) (unused []byte) {
		b.memory = used
		handOver()
		if last := len(spare) - 1; last >= 0 {
			unused, spare = spare[last], spare[:last]
		}
		return unused
	}
	merged := &merger{}
	for _, log := range logs {
		log.swap = swap
		merged.heads = append(merged.heads, head{reader: log})
	}
	const maxEntries = 1024
	for ctx.Err() == nil {
		entry, err := merged.next()
		b.add(entry, err)
		if endsReading(err) {
			handOver()
			return
		}
		if len(b.entries) == maxEntries {
			handOver()
		}
	}
}

func (b *batch) add(entry *Entry, err error) {
	b.errs = append(b.errs, err)
	if err != nil {
		b.entries = append(b.entries, Entry{})
		return
	}
	b.entries = append(b.entries, *entry)
	b.values = append(b.values, entry.values...)
	b.entries[len(b.entries)-1].values = b.values[len(b.values)-len(entry.values):]
}

// fetch brings the start of each value from the reading core's cache into this one's. These reads do not depend on
// each other, so they wait for memory all at once.
func (b *batch) fetch() {
	var sum byte
	for _, value := range b.values {
		if len(value) > 0 {
			sum += value[0]
		}
	}
	runtime.KeepAlive(sum)
}
