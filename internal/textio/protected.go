package textio

import (
	"context"
	"io/fs"
	"slices"
)

type protectedKey struct{}

// WithProtected returns a context under which a model may not write to the files, nor to those protected before.
func WithProtected(ctx context.Context, files ...fs.FileInfo) context.Context {
	return context.WithValue(ctx, protectedKey{}, slices.Concat(Protected(ctx), files))
}

// Protected returns the files that [WithProtected] has set.
func Protected(ctx context.Context) []fs.FileInfo {
	files, _ := ctx.Value(protectedKey{}).([]fs.FileInfo)
	return files
}
