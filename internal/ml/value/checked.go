//go:build mlcheck

package value

// checked makes each accessor verify the kind of its value.
const checked = true
