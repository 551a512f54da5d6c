package httplog

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"time"
)

const pollInterval = 100 * time.Millisecond

// Follow opens a file that is still being written. At its end a read waits for more, and when the file is truncated
// or replaced, as by log rotation, it starts again from the top. The stream ends when the context does.
func Follow(ctx context.Context, path string) (io.ReadCloser, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return &follower{ctx: ctx, file: file, regular: info.Mode().IsRegular()}, nil
}

type follower struct {
	ctx     context.Context
	file    *os.File
	regular bool
	offset  int64
	// tail is the end of what was read, from this file or, at offset 0, from the one before.
	tail    []byte
	scratch []byte
}

func (f *follower) Read(buffer []byte) (int, error) {
	const tailSize = 1024
	if len(buffer) == 0 {
		return 0, nil
	}
	for f.ctx.Err() == nil {
		if f.offset == 0 && len(f.tail) > 0 {
			// An entry that rotation cut short must not take the first of the new file with it.
			if n, _ := f.file.ReadAt(buffer[:1], 0); n == 1 {
				cut := f.tail[len(f.tail)-1] != '\n' && (buffer[0] == '{' || buffer[0] == 0)
				f.tail = nil
				if cut {
					return copy(buffer, "\n"), nil
				}
			} else {
				f.wait()
				continue
			}
		}
		n, err := f.readOn(buffer)
		f.offset += int64(n)
		f.tail = append(f.tail, buffer[max(0, n-tailSize):n]...)
		f.tail = f.tail[max(0, len(f.tail)-tailSize):]
		if err != io.EOF {
			return n, err
		}
		f.wait()
	}
	return 0, io.EOF
}

// readOn reads the tail again with what follows it, since a file can be truncated and grow back between two reads.
// Such a file seems to end here.
func (f *follower) readOn(buffer []byte) (int, error) {
	if !f.regular {
		return f.file.Read(buffer)
	}
	size := len(f.tail) + len(buffer)
	f.scratch = slices.Grow(f.scratch[:0], size)[:size]
	n, err := f.file.ReadAt(f.scratch, f.offset-int64(len(f.tail)))
	fresh, continues := bytes.CutPrefix(f.scratch[:n], f.tail)
	if !continues || len(fresh) == 0 {
		return 0, cmp.Or(err, io.EOF)
	}
	return copy(buffer, fresh), nil
}

// wait lets the file grow, and then reopens it if it was rotated. It ignores errors, since the path names no file for
// a moment during rotation.
func (f *follower) wait() {
	select {
	case <-f.ctx.Done():
		return
	case <-time.After(pollInterval):
	}
	open, openErr := f.file.Stat()
	named, namedErr := os.Stat(f.file.Name())
	if openErr != nil || namedErr != nil || !f.regular {
		return
	}
	// A server goes on writing to a renamed file until it is told, so an empty successor is not yet the log.
	replaced := !os.SameFile(open, named) && named.Size() > 0 && open.Size() <= f.offset
	if !replaced && !f.wasTruncated() {
		return
	}
	if file, err := os.Open(f.file.Name()); err == nil {
		f.file.Close()
		f.file, f.offset = file, 0
	}
}

// wasTruncated goes by the content, since the file may already have grown to its old size again.
func (f *follower) wasTruncated() bool {
	if f.offset == 0 {
		return false
	}
	now := make([]byte, len(f.tail))
	n, _ := f.file.ReadAt(now, f.offset-int64(len(now)))
	return !bytes.Equal(now[:n], f.tail)
}

func (f *follower) Close() error { return f.file.Close() }
