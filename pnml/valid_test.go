package pnml_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/beevik/etree"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/nettest"
)

// TestWriteIsValid always holds what we write against the standard's outline. The ISO grammar, which also covers
// terms and graphics, is not ours to distribute, so jing applies it only where it lies beside the checkout.
func TestWriteIsValid(t *testing.T) {
	files := map[string][]string{
		"highlevelnet": {highLevel(t, nettest.Parse(workshop)), highLevel(t, &cpn.Net{})},
		"symmetricnet": {symmetric(t, nettest.Parse(ring)), symmetric(t, readNet(t, dialect(t, "symmetric")))},
		"ptnet":        {placeTransition(t, nettest.Parse(plain)), placeTransition(t, readNet(t, dialect(t, "pages")))},
	}
	for name := range dialects {
		files["highlevelnet"] = append(files["highlevelnet"], highLevel(t, readNet(t, dialect(t, name))))
	}
	for grammar, texts := range files {
		for _, text := range texts {
			if faults := outlineFaults(t, grammar, text); faults != nil {
				t.Errorf("%s: %v\n%s", grammar, faults, text)
			}
		}
		validateWithJing(t, grammar, texts)
	}
}

func TestOutlineFaultsAreFound(t *testing.T) {
	valid := placeTransition(t, nettest.Parse(plain))
	for old, damaged := range map[string]string{
		"</page>":  "<note/></page>",
		"<place ":  `<place id="a"/><place id="a"/><place `,
		"<arc ":    `<arc id="new" source="nowhere" target="nowhere"/><arc `,
		"</place>": "<type/></place>",
		"</net>":   `<page id="1st"/></net>`,
	} {
		if outlineFaults(t, "ptnet", strings.Replace(valid, old, damaged, 1)) == nil {
			t.Errorf("no fault with %s", damaged)
		}
	}
}

var xmlName = regexp.MustCompile(`^[\pL_][\pL\pN_.-]*$`)

// outlineFaults checks which objects and labels stand where, that ids are unique names, and that references resolve.
func outlineFaults(t *testing.T, grammar, text string) (faults []string) {
	allowed := map[string]string{
		"pnml": "net", "net": "page declaration",
		"page":  "page place transition arc referencePlace referenceTransition declaration",
		"place": "type hlinitialMarking", "transition": "condition", "arc": "hlinscription",
		"referencePlace": "", "referenceTransition": "",
	}
	if grammar == "ptnet" {
		allowed["place"], allowed["arc"] = "initialMarking", "inscription"
		allowed["net"], allowed["transition"] = "page", ""
	}
	doc := etree.NewDocument()
	if err := doc.ReadFromString(text); err != nil {
		t.Fatal(err)
	}
	ids := map[string]bool{}
	var references []string
	var walk func(e *etree.Element)
	walk = func(e *etree.Element) {
		for _, a := range e.Attr {
			switch a.Key {
			case "id":
				if ids[a.Value] || !xmlName.MatchString(a.Value) {
					faults = append(faults, "repeated or malformed id "+a.Value)
				}
				ids[a.Value] = true
			case "source", "target", "ref", "declaration", "refvariable", "refpartition":
				references = append(references, a.Value)
			}
		}
		children, isObject := allowed[e.Tag]
		for child := range e.ChildElementsSeq() {
			if isObject && !slices.Contains(strings.Fields(children+" name graphics toolspecific"), child.Tag) {
				faults = append(faults, fmt.Sprintf("<%s> in <%s>", child.Tag, e.Tag))
			}
			if child.Tag != "toolspecific" {
				walk(child)
			}
		}
	}
	walk(doc.Root())
	for _, id := range references {
		if !ids[id] {
			faults = append(faults, "nothing has the id "+id)
		}
	}
	return faults
}

func validateWithJing(t *testing.T, grammar string, texts []string) {
	schema := filepath.Join("..", "..", "shared", "corpus", "pnml", "grammar", "idcheck", grammar+".pntd")
	_, noSchema := os.Stat(schema)
	_, noJing := exec.LookPath("jing")
	if noSchema != nil || noJing != nil && os.Getenv("CI") == "" {
		t.Logf("%s: only the outline was checked, for lack of the ISO grammar or of jing", grammar)
		return
	}
	args, dir := []string{schema}, t.TempDir()
	for i, text := range texts {
		args = append(args, filepath.Join(dir, fmt.Sprint(i, ".pnml")))
		if err := os.WriteFile(args[i+1], []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if out, err := exec.Command("jing", args...).Output(); err != nil {
		t.Errorf("%s: %v\n%s", grammar, err, out)
	}
}
