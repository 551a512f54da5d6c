package linkexpr

// rows is a stack of alternatives, each with a value or "" for every reference. What a part of an exchange yields lies
// on top, from some offset on. The memory serves one exchange after another.
type rows struct {
	cells []string
	width int
	err   error
}

// push adds a row with the value of one reference.
func (r *rows) push(ref int, value string) {
	start := len(r.cells)
	r.cells = append(r.cells, make([]string, r.width)...)
	r.cells[start+ref] = value
}

// product combines the rows from start to middle with those above them, which are about other references. Where one
// side found nothing, the other stands alone.
func (r *rows) product(start, middle int) {
	end := len(r.cells)
	a, b := r.cells[start:middle], r.cells[middle:]
	switch {
	case len(a) == 0, len(b) == 0:
	case len(b) == r.width:
		for ; len(a) > 0; a = a[r.width:] {
			fill(a, b)
		}
		r.cells = r.cells[:middle]
	case len(a) > r.width && len(a)/r.width > maxCombinations/(len(b)/r.width):
		r.err = ErrTooMany
		r.cells = r.cells[:start]
	default:
		for ; len(a) > 0; a = a[r.width:] {
			for right := b; len(right) > 0; right = right[r.width:] {
				r.cells = append(r.cells, a[:r.width]...)
				fill(r.cells[len(r.cells)-r.width:], right[:r.width])
			}
		}
		r.cells = append(r.cells[:start], r.cells[end:]...)
	}
}

// fill gives a row the values that another has.
func fill(row, other []string) {
	for i, value := range other {
		if value != "" {
			row[i] = value
		}
	}
}
