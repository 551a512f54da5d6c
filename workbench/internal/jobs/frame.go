package jobs

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/internal/picture/canvas"
	"github.com/cpnx/cpnx/internal/picture/instances"
	"github.com/cpnx/cpnx/internal/picture/sheet"
	"github.com/cpnx/cpnx/workbench/internal/worker"
)

// drawn is a node on one instance of its page. Instances count from 0.
type drawn struct {
	Page     string `json:"page"`
	Instance int    `json:"instance"`
	ID       string `json:"id"`
}

func whereIs(t *engine.Transition) drawn { return drawn{t.Page.ID, t.Number - 1, t.Node.ID} }

func wheresOf(p *engine.Place) (all []drawn) {
	for _, instance := range p.Instances {
		all = append(all, drawn{instance.Page.ID, instance.Number - 1, instance.Node.ID})
	}
	return all
}

// frame is all that a window shows of a game at one step.
type frame struct {
	Step   int    `json:"step"`
	Length int    `json:"length"`
	Seed   uint64 `json:"seed,string"`
	// Time is empty in a net without time.
	Time   string        `json:"time"`
	About  string        `json:"about"`
	Loop   int           `json:"loop"`
	Note   string        `json:"note"`
	Last   *listedStep   `json:"last"`
	Marks  []string      `json:"marks"`
	Places []markedPlace `json:"places"`
	// Running is set in the middle of a run, when Enabled is not known. Nor is it after a Failure.
	Running bool            `json:"running"`
	Enabled []enabled       `json:"enabled"`
	Failure *worker.Failure `json:"failure"`
	Dead    bool            `json:"dead"`
	Final   bool            `json:"final"`

	Statistics []statistic `json:"statistics"`
}

type markedPlace struct {
	Name  string  `json:"name"`
	Count int64   `json:"count,string"`
	Text  string  `json:"text"`
	Drawn []drawn `json:"drawn"`
}

type enabled struct {
	Name     string `json:"name"`
	At       drawn  `json:"at"`
	Bindings int    `json:"bindings"`
}

type listedStep struct {
	Number  int    `json:"number"`
	Name    string `json:"name"`
	Binding string `json:"binding"`
	Time    string `json:"time"`
	At      drawn  `json:"at"`
}

type statistic struct {
	Name    string `json:"name"`
	Count   int64  `json:"count"`
	Average string `json:"average"`
	Max     string `json:"max"`
}

func (g *game) frame(ctx context.Context) frame {
	f := g.runningFrame()
	bindings, err := g.bindings(ctx)
	if err != nil && ctx.Err() != nil {
		err = fmt.Errorf("the enabled bindings are not known: %w", context.Cause(ctx))
	}
	f.Running, f.Failure = false, worker.FailureOf(err)
	f.Dead, f.Final = err == nil && len(bindings) == 0, g.run.Marking().IsFinal()
	for i, b := range bindings {
		if i == 0 || b.Transition != bindings[i-1].Transition {
			f.Enabled = append(f.Enabled, enabled{g.desk.index.TransitionName(b.Transition), whereIs(b.Transition), 0})
		}
		f.Enabled[len(f.Enabled)-1].Bindings++
	}
	return f
}

func (g *game) runningFrame() frame {
	marking := g.run.Marking()
	f := frame{
		Step: g.at(), Length: len(g.steps), Seed: g.seed, Time: g.timeText(marking.Time()),
		About: g.about, Loop: g.loop, Note: g.note, Running: true,
		Marks:   append([]string{}, slices.Sorted(maps.Keys(g.marked))...),
		Places:  markedPlaces(g.desk.index, marking, sheet.TokenLines, sheet.TokenColumns),
		Enabled: []enabled{}, Statistics: []statistic{},
	}
	if f.Step > 0 && f.Step <= f.Length {
		f.Last = new(g.listed(f.Step))
	}
	if !g.copied {
		for _, s := range g.run.Statistics() {
			f.Statistics = append(f.Statistics, statistic{s.Name, s.Count, rounded(s.Average), rounded(s.Max)})
		}
	}
	return f
}

func rounded(x float64) string { return strconv.FormatFloat(x, 'g', 6, 64) }

func (g *game) timeText(t engine.Time) string {
	if !g.net.Timed() {
		return ""
	}
	return g.net.FormatTime(t)
}

// listed describes a step, by its number from 1.
func (g *game) listed(number int) listedStep {
	b := g.steps[number-1]
	name := g.desk.index.TransitionName(b.Transition)
	return listedStep{number, name, bindingText(b), g.timeText(b.Time), whereIs(b.Transition)}
}

// markedPlaces cuts the text of each place to so many rows and columns.
func markedPlaces(index *instances.Index, marking *engine.Marking, rows, columns int) []markedPlace {
	places := []markedPlace{}
	for _, p := range marking.Net().Places() {
		count := marking.Size(p)
		if count == 0 {
			continue
		}
		var lines []string
		if !instances.CountSuffices(p) {
			tokens := marking.Tokens(p)
			lines = make([]string, len(tokens))
			for i, t := range tokens[:min(len(tokens), rows)] {
				lines[i] = tokenLine(marking.Net(), t)
			}
		}
		text := canvas.Excerpt(lines, rows, columns)
		places = append(places, markedPlace{index.PlaceName(p), count, text, wheresOf(p)})
	}
	return places
}

func tokenLine(net *engine.Net, t engine.Token) string {
	return fmt.Sprintf("%d`%s", t.Count, instances.TokenText(net, t))
}
