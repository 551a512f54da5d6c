package cpn

// Point is a position on a page. As in CPN Tools, y grows upward.
type Point struct {
	X, Y float64
}

// Shape is where and how a node or note is drawn.
type Shape struct {
	// Center is nil on a node that has no position yet.
	Center *Point
	// Width and Height are zero where no size is given.
	Width, Height float64
	Style         Style
}

// Label is an inscription: CPN ML text, drawn at a position of its own. Empty text means no inscription.
type Label struct {
	Text string
	// Center is absolute, and nil on a label that has no position yet.
	Center *Point
	Style  Style
}

// Style holds colours by their names in CPN Tools, such as "Black", "Navy" or "Fucia".
// The zero Style is the default look: thin black lines and black text on white.
type Style struct {
	LineColor, FillColor, TextColor string
	// Thickness is the line width, and zero for the default.
	Thickness float64
	// Line is "Dashed", "Dotted" or "Dot/Dash", and empty for a solid line.
	Line   string
	Filled bool
	Bold   bool
}
