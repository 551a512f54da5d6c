package ibpf_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/cpnx/cpnx/ibpf"
)

// exchanges returns a design in which a client sends some messages of some parameters each. The server keeps every
// second message, and validates the others.
func exchanges(messages, parameters int) string {
	var declared, channels, client, server strings.Builder
	for i := range messages {
		var names []string
		for k := range parameters {
			names = append(names, fmt.Sprintf("x%d_%d", i, k))
			fmt.Fprintf(&declared, "  %s: Client\n", names[k])
		}
		all := "[" + strings.Join(names, ", ") + "]"
		fmt.Fprintf(&channels, "  Ask%d: {from: Client, to: Server, carries: %s}\n", i, all)
		fmt.Fprintf(&channels, "  Answer%d: {from: Server, to: Client, carries: %s}\n", i, names[0])
		fmt.Fprintf(&client, "      - {step: Send%d, create: %s, send: Ask%[1]d}\n", i, all)
		fmt.Fprintf(&client, "      - {step: Get%d, receive: Answer%[1]d, keep: %s}\n", i, names[0])
		use := []string{"keep", "validate"}[i%2]
		fmt.Fprintf(&server, "      - {step: Serve%d, receive: Ask%[1]d, %s: %s, send: Answer%[1]d}\n", i, use, all)
	}
	return "ibpf: 1\ntitle: Exchanges\nparameters:\n" + declared.String() + "channels:\n" + channels.String() +
		"participants:\n  Client:\n    sessions: 1\n    untrusted: true\n    steps:\n" + client.String() +
		"  Server:\n    sessions: 1\n    steps:\n" + server.String()
}

// BenchmarkTaintAll has designs at one and ten times the size. Ten times the parameters are ten times the searches,
// each of a net that is ten times as large.
func BenchmarkTaintAll(b *testing.B) {
	for _, size := range [][2]int{{10, 1}, {100, 1}, {1, 10}, {1, 100}} {
		b.Run(fmt.Sprintf("messages=%d/parameters=%d", size[0], size[1]), func(b *testing.B) {
			net, err := ibpf.Read(b.Context(), strings.NewReader(exchanges(size[0], size[1])), ibpf.ReadOptions{})
			if err != nil {
				b.Fatal(err)
			}
			for b.Loop() {
				if _, err := ibpf.Verify(b.Context(), net, ibpf.VerifyOptions{TaintAll: true}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
