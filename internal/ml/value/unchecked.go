//go:build !mlcheck

package value

// checked is set by the build tag mlcheck. Without it, the compiler drops every test of it.
const checked = false
