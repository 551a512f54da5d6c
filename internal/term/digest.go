package term

import (
	"fmt"
	"hash/crc32"
)

// Digest is a checksum that changes when a structure is edited, or something that it refers to is renamed. It does
// not depend on ids, or on how the XML is laid out.
func Digest(s Structure) string {
	return Checksum(Canonical(s, func(d *Decl) string { return d.Name }))
}

// Checksum is the CRC-32 of some text, in eight hexadecimal digits.
func Checksum(text []byte) string { return fmt.Sprintf("%08x", crc32.ChecksumIEEE(text)) }

// Canonical spells out a structure, with what refer gives in the place of each id.
func Canonical(s Structure, refer func(*Decl) string) []byte {
	text := make(canonical, 0, 256)
	s.write(printer{&text, refer})
	return text
}

// canonical spells each element as "(", its tag, each attribute's value or its text after a blank, its children, ")".
type canonical []byte

func (c *canonical) Open(tag string, attrs ...string) {
	*c = append(append(*c, '('), tag...)
	for i := 1; i < len(attrs); i += 2 {
		*c = append(append(*c, ' '), attrs[i]...)
	}
}

func (c *canonical) Text(tag, text string) {
	c.Open(tag, "", text)
	c.Close()
}

func (c *canonical) Close() { *c = append(*c, ')') }
