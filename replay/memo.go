package replay

import (
	"encoding/binary"
	"hash/maphash"
	"slices"
)

// memo spares a client's repeated firings. That is sound in a net whose transitions are all [firing.plain]:
// tokens only ever come, and one is as good as two, so what has fired once would fire again and change nothing.
// A nil memo remembers nothing.
type memo struct {
	seed maphash.Seed
	text []byte
}

// recent holds the keys of what last fired for a client, newest first.
type recent [8]uint64

// key stands for the firings of a transition with some tables of values. It is 0, which is never recent, for a nil
// memo.
func (m *memo) key(f *firing, tables ...[][]string) uint64 {
	if m == nil {
		return 0
	}
	text := binary.AppendUvarint(m.text[:0], uint64(f.transition.Index))
	for _, rows := range tables {
		text = binary.AppendUvarint(text, uint64(len(rows)))
		for _, row := range rows {
			for _, value := range row {
				text = append(binary.AppendUvarint(text, uint64(len(value))), value...)
			}
		}
	}
	m.text = text
	return maphash.Bytes(m.seed, text)
}

func (r *recent) has(key uint64) bool { return key != 0 && slices.Contains(r[:], key) }

func (r *recent) add(key uint64) {
	copy(r[1:], r[:])
	r[0] = key
}
