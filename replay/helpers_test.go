package replay_test

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/internal/nettest"
	"github.com/cpnx/cpnx/replay"
	"github.com/cpnx/cpnx/transform"
)

func readExample(t testing.TB, name string) string {
	t.Helper()
	text, err := os.ReadFile("../examples/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func drawAPI(t nettest.Fataler, document string) *cpn.Net {
	t.Helper()
	net, _, err := transform.FromOpenAPI(context.Background(), strings.NewReader(document), "", cpn.Limits{},
		transform.OpenAPIOptions{})
	if err != nil {
		t.Fatalf("%v", err)
	}
	return net
}

func compile(t nettest.Fataler, source *cpn.Net) *engine.Net {
	t.Helper()
	net, _, err := engine.Compile(context.Background(), source, engine.Options{})
	if err != nil {
		t.Fatalf("%v", err)
	}
	return net
}

func shopNet(t testing.TB) *engine.Net { return compile(t, drawAPI(t, readExample(t, "shop.yaml"))) }

func replayText(t nettest.Fataler, net *engine.Net, log string, options replay.Options) *replay.Result {
	t.Helper()
	result, err := replay.HTTP(context.Background(), net, []replay.Log{{Name: "log", Reader: strings.NewReader(log)}},
		options)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return result
}

// findings lists violations in short, as in "3 data-flow 7".
func findings(result *replay.Result) string {
	var all []string
	for _, v := range result.Violations {
		all = append(all, fmt.Sprintf("%d %s %s", v.Entry, v.Kind, v.Asked))
	}
	return strings.Join(all, "; ")
}
