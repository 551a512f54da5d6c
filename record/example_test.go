package record_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/cpnx/cpnx"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/record"
	"github.com/cpnx/cpnx/replay"
)

// A replay judges traffic as it passes, if it reads from a pipe that the proxy writes to.
func Example_live() {
	ctx := context.Background()
	source, err := cpnx.Open(ctx, "../examples/shop.yaml", cpnx.Options{})
	if err != nil {
		log.Fatal(err)
	}
	net, _, err := source.Compile(ctx, engine.Options{})
	if err != nil {
		log.Fatal(err)
	}
	shop := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		io.WriteString(w, `{"basketId": 6}`)
	}))
	defer shop.Close()

	entries, feed := io.Pipe()
	proxy, err := record.NewProxy(shop.URL, feed, record.Options{})
	if err != nil {
		log.Fatal(err)
	}
	go func() {
		defer feed.Close()
		proxy.ServeHTTP(httptest.NewRecorder(), httptest.NewRequest("POST", "/login", nil))
		proxy.ServeHTTP(httptest.NewRecorder(), httptest.NewRequest("GET", "/baskets/7", nil))
	}()
	_, err = replay.HTTP(ctx, net, []replay.Log{{Name: "live", Reader: entries}}, replay.Options{
		OnViolation: func(v replay.Violation) error {
			fmt.Println(v)
			return nil
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: data-flow violation: GET /baskets/7 answered 200 (succeeded): 192.0.2.1 asked for 7 and holds 6
}
