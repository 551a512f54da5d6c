package policy

import (
	"bytes"
	"crypto/sha256"
	"fmt"
)

const sealStart = "\n# cpnx learn replaces this file only while the rest matches this digest: "

// Seal ends a file with a comment by which [IsSealed] can tell that it has not been edited.
func Seal(file []byte) []byte {
	sum := sha256.Sum256(file)
	return fmt.Appendf(bytes.Clone(file), "%s%x\n", sealStart, sum[:8])
}

// IsSealed reports whether a file is just as [Seal] returned it.
func IsSealed(file []byte) bool {
	at := bytes.LastIndex(file, []byte(sealStart))
	return at >= 0 && bytes.Equal(file, Seal(file[:at]))
}
