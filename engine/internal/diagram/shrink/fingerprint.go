package shrink

import (
	"encoding/binary"

	"github.com/cpnx/cpnx/internal/ptnet"
)

// Fingerprint is the same only for equal nets.
func Fingerprint(net *ptnet.Net) string {
	var text []byte
	for _, tokens := range net.Initial {
		text = binary.AppendVarint(text, tokens)
	}
	for i := range net.Transitions {
		text = appendTransition(text, &net.Transitions[i])
	}
	return string(text)
}

func appendTransition(text []byte, t *ptnet.Transition) []byte {
	const nextList = -1
	for _, weights := range [][]ptnet.Weight{t.Take, t.Give} {
		text = binary.AppendVarint(text, nextList)
		for _, w := range weights {
			text = binary.AppendVarint(binary.AppendVarint(text, int64(w.Place)), w.Count)
		}
	}
	for _, places := range [][]int{t.Inhibitors, t.Resets} {
		text = binary.AppendVarint(text, nextList)
		for _, place := range places {
			text = binary.AppendVarint(text, int64(place))
		}
	}
	return text
}
