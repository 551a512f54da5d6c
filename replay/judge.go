package replay

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/internal/httpmap"
	"github.com/cpnx/cpnx/internal/httpmap/linkexpr"
	"github.com/cpnx/cpnx/transform"
)

// judge fires the net for log entries.
//
// An entry is first checked: its transition must fire for each id that the request names, handing out nothing.
// Then the transition fires for each recipient and each id in the response, with its input tokens lent.
type judge struct {
	marking    *engine.Marking
	identities *identities
	// play, if not nil, collects the tokens of the present entry.
	play *transform.Play
	// plain is set if all firings are.
	plain      bool
	memo       *memo
	recipients []*client
	given      [][][]string
}

// check fires the transition for each row of ids that a request names, and says why if it cannot.
func (j *judge) check(ctx context.Context, f *firing, c *client, rows [][]string) (*Violation, error) {
	key := j.memo.key(f, rows)
	if c.recent.has(key) {
		return nil, nil
	}
	err := f.bindClient(c)
	for _, variables := range f.gives {
		err = cmp.Or(err, f.bind(variables, nil))
	}
	for _, row := range rows {
		if err = cmp.Or(err, f.bind(f.asks, row)); err != nil {
			return nil, err
		}
		var fired bool
		if j.play == nil {
			fired, err = f.fire(ctx, j.marking, nil)
		}
		if !fired && err == nil {
			if violation, err := j.checkClosely(ctx, f, c); violation != nil || err != nil {
				return violation, err
			}
		}
	}
	c.recent.add(key)
	return nil, err
}

// checkClosely lends the tokens that are missing only because the request or a link left a parameter out,
// and fires if no other is missing.
func (j *judge) checkClosely(ctx context.Context, f *firing, c *client) (*Violation, error) {
	var violation *Violation
	var excused []input
	for _, in := range f.owned {
		token, err := f.token(in)
		if err != nil {
			return nil, err
		}
		if j.marking.Count(in.place, token.Value) == 0 {
			asked := token.Value
			var covered bool
			if token.Value, covered = cover(j.marking, token); covered {
				excused = append(excused, in)
			} else if violation == nil || violation.Kind == ControlFlow {
				violation = j.violation(in.place, c, formatIDs(idsOf(asked)))
			}
		}
		if j.play != nil {
			j.play.Asks = appendClaim(j.play.Asks, token)
		}
	}
	if violation != nil {
		return violation, nil
	}
	if err := f.lend(j.marking, excused...); err != nil {
		return nil, err
	}
	if fired, err := f.fire(ctx, j.marking, nil); fired || err != nil {
		return nil, err
	}
	return j.explain(ctx, f, c)
}

// explain asks the engine why a transition does not fire, for a net that was edited beyond plain ownership.
func (j *judge) explain(ctx context.Context, f *firing, c *client) (*Violation, error) {
	var asked []string
	for _, v := range f.asks {
		if v >= 0 {
			asked = append(asked, f.values[v].Text())
		}
	}
	reasons, err := j.marking.Explain(ctx, f.transition, f.values...)
	for _, reason := range reasons {
		if p := reason.Place; p != nil && f.client >= 0 && !strings.HasPrefix(p.ColorSet.Name(), httpmap.Issued) {
			return j.violation(p, c, formatIDs(asked)), err
		}
	}
	return &Violation{Kind: DataFlow, Asked: formatIDs(asked), Held: []string{}}, err
}

func (j *judge) violation(place *engine.Place, c *client, asked string) *Violation {
	held, ok := c.held[place]
	if !ok {
		held = listHeld(j.marking, place, c.value)
	}
	// An attacker tries id after id, and in a plain net only a grant changes what it holds.
	if j.plain && held.count > maxHeld {
		if c.held == nil {
			c.held = map[*engine.Place]heldIDs{}
		}
		c.held[place] = held
	}
	v := &Violation{
		Kind: ControlFlow, Place: placeName(place), Asked: asked, Held: slices.Clone(held.least), HeldCount: held.count,
	}
	if held.count > 0 {
		v.Kind = DataFlow
	}
	return v
}

// grant hands out the ids in a response, and reports whether there were any.
func (j *judge) grant(ctx context.Context, o outcome, x *linkexpr.Exchange, asked [][]string) (bool, error) {
	j.given = j.given[:0]
	firings := 0
	for _, e := range o.extractors {
		rows, err := e.rows(x)
		if err != nil {
			return false, err
		}
		e.yields.note(rows, len(rows) > 0 || outcomeOf(x.Status) == Succeeded && string(x.Body(true)) != "[]")
		j.given, firings = append(j.given, rows), max(firings, len(rows))
	}
	if firings == 0 {
		return false, nil
	}
	key := j.memo.key(o.firing, append(j.given, asked)...)
	j.recipients = j.identities.appendRecipients(j.recipients[:0], x.Entry)
	for _, c := range j.recipients {
		c.Grants++
		if c.recent.has(key) {
			continue
		}
		var first []string
		if len(asked) > 0 {
			first = asked[0]
		}
		err := cmp.Or(o.bindClient(c), o.bind(o.asks, first))
		for i := 0; i < firings && err == nil; i++ {
			err = j.grantRow(ctx, o.firing, i)
		}
		if err != nil {
			return false, err
		}
		c.recent.add(key)
		clear(c.held)
	}
	return true, nil
}

// grantRow fires with the ith row of each tuple that the response gives.
func (j *judge) grantRow(ctx context.Context, f *firing, i int) error {
	for g, rows := range j.given {
		var row []string
		if i < len(rows) {
			row = rows[i]
		}
		if err := f.bind(f.gives[g], row); err != nil {
			return err
		}
	}
	var produced func(engine.Token)
	if j.play != nil {
		produced = func(token engine.Token) { j.play.Gives = appendClaim(j.play.Gives, token) }
	}
	if err := f.lend(j.marking, f.owned...); err != nil {
		return err
	}
	_, err := f.fire(ctx, j.marking, produced)
	return err
}
