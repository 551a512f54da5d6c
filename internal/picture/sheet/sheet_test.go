package sheet_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/nettest"
	"github.com/cpnx/cpnx/internal/picture/sheet"
)

// crowded has a colour set on top of its place's name, and a second page without positions.
func crowded() *cpn.Net {
	net := nettest.Parse(`
		colset N = int;
		place A: N
		place B: N
		transition T subpage Below
		page Below
		place C: N`)
	a := net.Pages[0].Places[0]
	a.Shape = cpn.Shape{Center: &cpn.Point{X: 100, Y: 50}, Width: 60, Height: 40}
	a.ColorSet.Center = &cpn.Point{X: 101, Y: 50}
	return net
}

func TestOnePageIsDrawnAsItIs(t *testing.T) {
	net := crowded()
	s, err := sheet.Of(t.Context(), net, 0, sheet.ToEdit)
	if err != nil {
		t.Fatal(err)
	}
	const inPlace = `<tspan x="101" y="-46">N</tspan>`
	for _, part := range []string{`<ellipse cx="100" cy="-50"`, inPlace, `data-id="B"`, ">Below<"} {
		if !strings.Contains(s.SVG(""), part) {
			t.Errorf("%s is not in\n%s", part, s.SVG(""))
		}
	}
	if !reflect.DeepEqual(net, crowded()) {
		t.Error("the net has changed")
	}

	if s, err = sheet.Of(t.Context(), net, 0, sheet.ToRead); err != nil || strings.Contains(s.SVG(""), inPlace) {
		t.Errorf("a page to be read leaves the colour set on the name; %v", err)
	}
	arranged, err := sheet.Arrange(t.Context(), net, false)
	if err != nil {
		t.Fatal(err)
	}
	if s, err = arranged.Sheet(t.Context(), 0); err != nil || strings.Contains(s.SVG(""), inPlace) {
		t.Errorf("a picture to be read leaves the colour set on the name; %v", err)
	}
}

func TestTokensKeepTheirSpot(t *testing.T) {
	s, err := sheet.Of(t.Context(), crowded(), 0, sheet.ToEdit)
	if err != nil {
		t.Fatal(err)
	}
	marked := func(contents ...sheet.Content) []sheet.Tokens {
		tokens, err := s.Marking(t.Context(), func(place int) sheet.Content { return contents[place] })
		if err != nil {
			t.Fatal(err)
		}
		return tokens
	}
	first := marked(sheet.Content{}, sheet.Content{Count: 1, Lines: []string{"1`7"}})
	more := sheet.Content{Count: 300, Lines: []string{"100`7", "200`123456"}}
	later := marked(more, more)
	if len(first) != 1 || len(later) != 2 || later[1].Spot != first[0].Spot || later[0].Spot == first[0].Spot {
		t.Errorf("first %+v, later %+v", first, later)
	}
}
