package cpnx

import (
	"context"
	"io"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/transform"
)

// OpenAPIOptions control how an OpenAPI document becomes a net.
type OpenAPIOptions = transform.OpenAPIOptions

func init() { readers[KindOpenAPI] = readOpenAPI }

func readOpenAPI(ctx context.Context, r io.Reader, options Options) (*cpn.Net, cpn.Diagnostics, error) {
	return transform.FromOpenAPI(ctx, r, options.Path, options.Limits, options.OpenAPI)
}
