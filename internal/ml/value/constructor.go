package value

// Shape is how the values of a [Constructor] are stored.
type Shape uint8

// The shapes.
const (
	// TaggedShape is the tag alone, or the tag with the argument.
	TaggedShape Shape = iota
	// BareShape is just the argument. It suits the only constructor of a type.
	BareShape
	ConsShape
	RefShape
	ExceptionShape
)

// Constructor builds and recognises values of a datatype, or exceptions.
type Constructor struct {
	Name   string
	Tag    int // the position in its declaration
	HasArg bool
	Shape  Shape
}

// Apply builds a value. A constant constructor ignores arg.
func (c *Constructor) Apply(arg Value) Value {
	switch {
	case c.Shape == ExceptionShape:
		return Tuple(Object(c), arg)
	case !c.HasArg:
		return Int(int64(c.Tag))
	case c.Shape == BareShape:
		return arg
	case c.Shape == ConsShape:
		return Cons(arg.Field(0), arg.Field(1))
	case c.Shape == RefShape:
		return Cells(arg)
	}
	return boxed(taggedKind, int64(c.Tag), new(arg))
}

// Match reports whether c built v, and from what. A reference is read with [Thread.Cell] instead.
func (c *Constructor) Match(v Value) (arg Value, ok bool) {
	switch {
	case c.Shape == ExceptionShape:
		return v.Field(1), ExceptionOf(v) == c
	case !c.HasArg:
		return Unit, v.p == nil && v.n == int64(c.Tag)
	case c.Shape == BareShape:
		return v, true
	case v.p == nil:
		return Unit, false
	case c.Shape == ConsShape:
		return Tuple(v.Head(), v.Tail()), true
	}
	return v.Argument(), v.count() == int64(c.Tag)
}

// Tag returns the tag of the constructor that built v, in a datatype with several constructors.
func (v Value) Tag() int {
	if checked {
		v.mustBe(taggedKind, immediateKind, consKind, bigKind) // patterns of lists and numbers use it too
	}
	return int(v.count())
}

// Argument returns that of a value that a constructor of [TaggedShape] built.
func (v Value) Argument() Value {
	if checked {
		v.mustBe(taggedKind)
	}
	return *(*Value)(v.p)
}

// ExceptionOf returns the constructor of an exception.
func ExceptionOf(exn Value) *Constructor { return ObjectOf[Constructor](exn.Field(0)) }

// NewException returns the constructor of a new exception.
func NewException(name string, hasArg bool) *Constructor {
	return &Constructor{Name: name, HasArg: hasArg, Shape: ExceptionShape}
}

// The exceptions that the language itself and the colour sets raise.
var (
	Match    = NewException("Match", false)
	Bind     = NewException("Bind", false)
	Overflow = NewException("Overflow", false)
	Fail     = NewException("Fail", true)
)

// Message returns the text that an exception carries, if it carries just a string.
func Message(exn Value) string {
	if arg := exn.Field(1); arg.kind() == stringKind {
		return arg.Str()
	}
	return ""
}
