package pnml_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/pnml"
)

// guarded is a net whose transition takes the three tokens of "queue" one by one, if the given arc from p lets it.
func guarded(tokens int, attributes, content string) string {
	return inNet(fmt.Sprintf(`<place id="queue"><initialMarking><text>3</text></initialMarking></place>
		<place id="p"><initialMarking><text>%d</text></initialMarking></place><transition id="t"/>
		<arc id="take" source="queue" target="t"/><arc id="a" source="p" target="t" %s>%s</arc>`,
		tokens, attributes, content))
}

const (
	blackToken = `<value><token/></value>`
	twoTokens  = `<multiarc>` + blackToken + blackToken + `</multiarc>`
)

func snakesInhibitor(annotation, condition string) string {
	return `<inscription><inhibitor><annotation>` + annotation + `</annotation><condition><expression> ` + condition +
		` </expression></condition></inhibitor></inscription>`
}

func TestSpecialArcsOfOtherTools(t *testing.T) {
	informational := func(flag string) string {
		return `<toolspecific tool="PetriObjModel"><informational>` + flag + `</informational></toolspecific>`
	}
	for _, test := range []struct {
		arc             string
		tokens, firings int
	}{
		{snakesInhibitor(blackToken, "True"), 0, 3},
		{snakesInhibitor(blackToken, "True"), 1, 0},
		{snakesInhibitor(`<variable>x</variable>`, "True"), 1, 0},
		{snakesInhibitor(twoTokens, "True"), 1, 3},
		{snakesInhibitor(twoTokens, "True"), 2, 0},
		{`<inscription><test>` + blackToken + `</test></inscription>`, 1, 3},
		{`<inscription><test>` + twoTokens + `</test></inscription>`, 1, 0},
		{informational("true"), 1, 3},
		{informational("false"), 1, 1},
		{`<inhibitor>false</inhibitor>`, 1, 1},
		{`<name><text>test</text></name>`, 1, 1},
		// Of three tokens, two must be there each time that one is taken.
		{`<type value="test"/><inscription><text>2</text></inscription></arc><arc id="b" source="p" target="t">`, 3, 2},
	} {
		net, warnings := read(t, guarded(test.tokens, "", test.arc))
		want := counts{test.firings + 1, test.firings}
		if got := explore(t, net, whole); got != want || len(warnings) > 0 {
			t.Errorf("%s with %d tokens: got %v and %v, want %v", test.arc, test.tokens, got, warnings, want)
		}
		exported, _ := write(t, net)
		if got := explore(t, readNet(t, exported), whole); got != want {
			t.Errorf("%s with %d tokens, written and read again: got %v, want %v", test.arc, test.tokens, got, want)
		}
	}
}

func TestUnknownFormsAreNotTakenForPlainOnes(t *testing.T) {
	for text, want := range map[string]string{
		guarded(1, "", snakesInhibitor(blackToken, "x &gt; 1")):                            "Python",
		guarded(1, "", `<inscription><test><variable>x</variable></test></inscription>`):   "Python",
		guarded(1, "", `<inscription><flush><variable>x</variable></flush></inscription>`): "Python",
		guarded(1, "", `<inscription><count>2</count></inscription>`):                      "needs a number",
		guarded(1, `inhibitor="true"`, ""):                                                 "marks a special arc",
		guarded(1, `kind="reset"`, ""):                                                     "marks a special arc",
		guarded(1, "", `<isReadArc/>`):                                                     "marks a special arc",
		guarded(1, "", `<style><text>inhibitor</text></style>`):                            "marks a special arc",
		guarded(1, "", `<toolspecific tool="x"><inhibitorArc/></toolspecific>`):            "the kind of the arc",
		guarded(1, "", `<multiplicity>2</multiplicity>`):                                   "the weight of the arc",
		inNet(`<place id="p" tokens="2"/>`):                                                "the marking of the place",
		inNet(`<place id="p"><initialMarking><tokens>2</tokens></initialMarking></place>`): "needs a number",
		withTokens("<b>2</b>"):                                                             "needs a number",
	} {
		_, warnings, err := pnml.Read(ctx, strings.NewReader(text), cpn.Limits{})
		if got := fmt.Sprint(err, warnings); !strings.Contains(got, want) {
			t.Errorf("%s\ngot %s, want %q", text, got, want)
		}
	}
}
