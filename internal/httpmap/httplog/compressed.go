package httplog

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"
)

// Decompress undoes a body's Content-Encoding, up to limit bytes. After a fault it returns what came before it.
func Decompress(body []byte, header http.Header, limit int64) (_ []byte, err error) {
	codings := strings.Split(strings.ToLower(strings.Join(header.Values("Content-Encoding"), ",")), ",")
	for _, coding := range slices.Backward(codings) {
		if len(body) > 0 && err == nil {
			body, err = decompress(body, strings.TrimSpace(coding), limit)
		}
	}
	return body, err
}

func decompress(body []byte, coding string, limit int64) (_ []byte, err error) {
	var r io.Reader = bytes.NewReader(body)
	switch coding {
	case "", "identity":
		return body, nil
	case "gzip", "x-gzip":
		r, err = gzip.NewReader(r)
	case "deflate":
		if r, err = zlib.NewReader(r); err != nil {
			r, err = flate.NewReader(bytes.NewReader(body)), nil // some servers leave out zlib's frame
		}
	case "br":
		r = brotli.NewReader(r)
	case "zstd":
		const largestWindow = 8 << 20 // in HTTP, by RFC 9659
		decoder, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(largestWindow))
		if err != nil {
			return nil, err
		}
		defer decoder.Close()
		r = decoder
	default:
		err = fmt.Errorf("unknown content encoding %q", coding)
	}
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(r, limit))
}
