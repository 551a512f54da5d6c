package textio

import (
	"context"
	"os"
)

type openedKey struct{}

// WithOpened returns a context under which each file that an input opens by itself, as with "use" or "$ref", is shown
// to see. Several goroutines may call it at once.
func WithOpened(ctx context.Context, see func(*os.File)) context.Context {
	return context.WithValue(ctx, openedKey{}, see)
}

// Opened returns the function that [WithOpened] has set, or one that does nothing.
func Opened(ctx context.Context) func(*os.File) {
	if see, ok := ctx.Value(openedKey{}).(func(*os.File)); ok {
		return see
	}
	return func(*os.File) {}
}
