package document

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/layout"
)

// SetText changes a name, an inscription, a declaration, a note or a function of a monitor.
type SetText struct {
	ID   string `json:"id"`
	Part Part   `json:"part"`
	Text string `json:"text"`
}

// ReplaceText replaces the whole text of a net in the text format. It is a batch by itself.
type ReplaceText struct {
	Text string `json:"text"`
}

func (ReplaceText) apply(*draft) error {
	return errors.New("only a net in the text format has a text to replace, and no other edit can go with that")
}

// cleanText refuses the characters that a file would not give back.
func cleanText(text string) (string, error) {
	text = strings.TrimSpace(plainText(text))
	isControl := func(r rune) bool { return r < ' ' && r != '\n' && r != '\t' || r == 0xFFFE || r == 0xFFFF }
	if strings.ContainsFunc(text, isControl) {
		return "", errors.New("the text holds a control character; in an ML string, write it as an escape")
	}
	return text, nil
}

func (e SetText) apply(d *draft) error {
	o, err := d.find(e.ID)
	if err != nil {
		return err
	}
	text, err := cleanText(e.Text)
	if err != nil {
		return err
	}
	name, original := o.name()
	switch label := o.label(e.Part); {
	case o.arc != nil && !hasInscription(o.arc.Kind):
		return errors.New("an inhibitor or reset arc has no inscription, since it concerns all tokens of its place")
	case label != nil && e.Part == InitialMarking && fusionOf(d.net, o.id) != nil:
		return d.markFusion(fusionOf(d.net, o.id), text)
	case label != nil:
		d.inscribe(o, e.Part, text)
	case e.Part == Name && o.isNode():
		renameNode(o, text)
	case e.Part == Name && name != nil:
		*name, original.Name = text, nil
	case e.Part == Text && o.note != nil:
		o.note.Text = text
	case e.Part == Text && o.declaration != nil:
		redeclare(o.declaration, text)
	case o.monitor != nil && monitorText(o.monitor, e.Part) != nil:
		*monitorText(o.monitor, e.Part) = text
	default:
		return fmt.Errorf("the object %q has no part %q", e.ID, e.Part)
	}
	return nil
}

func (d *draft) inscribe(o object, part Part, text string) {
	label := o.label(part)
	growth := layout.TextSize(text).W - layout.TextSize(label.Text).W
	if label.Text == "" || d.floating[inscription{o.id, part}] {
		label.Center = nil
	} else if shape := o.shape(); shape != nil && label.Center != nil && shape.Center != nil {
		// An inscription beside its node grows away from it.
		if away := label.Center.X - shape.Center.X; math.Abs(away) > shape.Width/2 {
			shift(label.Center, cpn.Point{X: math.Round(growth/2) * math.Copysign(1, away)})
		}
	}
	label.Text = text
}

// renameNode lets a node that held its old name grow with the new one.
func renameNode(o object, text string) {
	name, original := o.name()
	shape := o.shape()
	if layout.TextSize(*name).W <= shape.Width && layout.TextSize(text).W > 0 {
		needed := layout.FittingSize(text, o.place != nil)
		if before := layout.FittingSize(*name, o.place != nil); needed.W > before.W || needed.H > before.H {
			grow(o, max(shape.Width, needed.W), max(shape.Height, needed.H))
		}
	}
	*name, original.Name = text, nil
}

// grow makes a node larger, and pushes its inscriptions out of the way.
func grow(o object, width, height float64) {
	shape := o.shape()
	for _, l := range o.labels() {
		if l.Center != nil && shape.Center != nil {
			shift(l.Center, cpn.Point{
				X: math.Copysign((width-shape.Width)/2, l.Center.X-shape.Center.X),
				Y: math.Copysign((height-shape.Height)/2, l.Center.Y-shape.Center.Y),
			})
		}
	}
	shape.Width, shape.Height = width, height
}

func redeclare(d *cpn.Declaration, text string) {
	d.Text = text
	if d.Kind != cpn.Block {
		// The .cpn writer finds out the kinds of a declaration only if that is new to it.
		d.Kind = cpn.Unparsed
		d.Kept = slices.DeleteFunc(d.Kept, func(r cpn.Remainder) bool { return r.Format == "cpn" })
	}
}

// AddDeclaration adds CPN ML, or a block with that title. It goes to the end of the block Within, or of the net.
type AddDeclaration struct {
	Text   string `json:"text"`
	Block  bool   `json:"block"`
	Within string `json:"within"`
}

func (e AddDeclaration) apply(d *draft) error {
	text, err := cleanText(e.Text)
	if err != nil {
		return err
	} else if text == "" {
		return errors.New("the declaration is empty")
	}
	list := &d.net.Declarations
	if e.Within != "" {
		o, err := d.get(aDeclaration, e.Within)
		if err != nil {
			return err
		} else if o.declaration.Kind != cpn.Block {
			return fmt.Errorf("the id %q belongs to no block", e.Within)
		}
		list = &o.declaration.Children
	}
	added := &cpn.Declaration{ID: d.create(), Kind: cpn.Unparsed, Text: text}
	if e.Block {
		added.Kind = cpn.Block
	}
	*list = append(*list, added)
	return nil
}

// MoveDeclaration moves a declaration one step. On its way it enters and leaves blocks; a block only passes them.
type MoveDeclaration struct {
	ID string `json:"id"`
	Up bool   `json:"up"`
}

func (e MoveDeclaration) apply(d *draft) error {
	o, err := d.get(aDeclaration, e.ID)
	if err != nil {
		return err
	}
	top := &cpn.Declaration{Children: d.net.Declarations}
	parent := parentOf(top, o.declaration)
	at := slices.Index(parent.Children, o.declaration)
	neighbour, past := at+1, 1
	if e.Up {
		neighbour, past = at-1, 0
	}
	var into, beside *cpn.Declaration
	if neighbour >= 0 && neighbour < len(parent.Children) {
		into, beside = parent, parent.Children[neighbour]
	} else if into, beside = parentOf(top, parent), parent; into == nil {
		return errors.New("the declaration can go no further")
	}
	parent.Children = slices.Delete(parent.Children, at, at+1)
	to := slices.Index(into.Children, beside) + past
	if beside != parent && beside.Kind == cpn.Block && o.declaration.Kind != cpn.Block {
		into, to = beside, len(beside.Children)*(1-past)
	}
	into.Children = slices.Insert(into.Children, to, o.declaration)
	d.net.Declarations = top.Children
	return nil
}

func parentOf(within, d *cpn.Declaration) *cpn.Declaration {
	for _, child := range within.Children {
		if child == d {
			return within
		} else if parent := parentOf(child, d); parent != nil {
			return parent
		}
	}
	return nil
}

// SetRealTime says whether model time is a real number or an integer.
type SetRealTime struct {
	Real bool `json:"real"`
}

func (e SetRealTime) apply(d *draft) error {
	d.net.RealTime = e.Real
	return nil
}
