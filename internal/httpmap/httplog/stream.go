package httplog

import (
	"context"
	"errors"
	"io"
	"iter"
)

// batchesAhead bounds what is read and not yet used.
const batchesAhead = 4

// batch is copies of some entries, or the errors that came in their place.
type batch struct {
	entries []Entry
	errs    []error
	text    []byte
	values  [][]byte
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
				for i, err := range b.errs {
					if err == io.EOF || !yield(&b.entries[i], err) || endsReading(err) {
						return
					}
				}
				*b = batch{b.entries[:0], b.errs[:0], b.text[:0], b.values[:0]}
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
	}
	merged := &merger{}
	for _, log := range logs {
		// A read may wait for long, and what has been read must not wait with it.
		log.beforeRead, merged.heads = handOver, append(merged.heads, head{reader: log})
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
	b.entries, b.text = append(b.entries, *entry), append(b.text, entry.raw...)
	raw := b.text[len(b.text)-len(entry.raw):]
	for _, value := range entry.values {
		if value != nil {
			value = raw[cap(entry.raw)-cap(value):][:len(value)] // both end where the reader's memory does
		}
		b.values = append(b.values, value)
	}
	copied := &b.entries[len(b.entries)-1]
	copied.raw, copied.values = raw, b.values[len(b.values)-len(entry.values):]
}
