package httplog

import (
	"context"
	"io"
	"os"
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
	return &follower{ctx: ctx, file: file}, nil
}

type follower struct {
	ctx    context.Context
	file   *os.File
	offset int64
}

func (f *follower) Read(buffer []byte) (int, error) {
	for f.ctx.Err() == nil {
		n, err := f.file.Read(buffer)
		f.offset += int64(n)
		if err != io.EOF {
			return n, err
		}
		select {
		case <-f.ctx.Done():
		case <-time.After(pollInterval):
			f.reopenIfRotated()
		}
	}
	return 0, io.EOF
}

// reopenIfRotated ignores errors, since the path names no file for a moment while it is rotated.
func (f *follower) reopenIfRotated() {
	open, openErr := f.file.Stat()
	named, namedErr := os.Stat(f.file.Name())
	if openErr != nil || namedErr != nil || !open.Mode().IsRegular() || open.Size() > f.offset {
		return
	}
	// A server goes on writing to a renamed file until it is told, so an empty successor is not yet the log.
	if replaced := !os.SameFile(open, named) && named.Size() > 0; !replaced && open.Size() == f.offset {
		return
	}
	if file, err := os.Open(f.file.Name()); err == nil {
		f.file.Close()
		f.file, f.offset = file, 0
	}
}

func (f *follower) Close() error { return f.file.Close() }
