package pnml

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/beevik/etree"

	"github.com/cpnx/cpnx/cpn"
)

// Final markings and silent transitions lie outside the grammar. Reading moves them from kept XML into the model, and
// writing moves them back, from where they go the way of all kept XML.

const (
	invisible = "$invisible$"
	// grammarAttribute is, in the kept XML of a net that came as a place/transition net, its type.
	grammarAttribute = "type"
	grammars         = "http://www.pnml.org/version-2009/grammar/"
)

// Upgrade gives a net the final markings and silent transitions that an earlier release left in its kept XML. [Read]
// does so by itself; a net from a .cpn file needs the call. The diagnostics are warnings.
func Upgrade(net *cpn.Net) cpn.Diagnostics {
	for _, page := range net.Pages {
		for _, t := range page.Transitions {
			readSilent(t)
		}
	}
	return readFinalMarkings(net)
}

// readMining runs when all else has been read.
func (r *reader) readMining() {
	for _, d := range Upgrade(r.net) {
		r.warnings.Add(d.Code, d.Where, d.Message)
	}
	if len(r.net.FinalMarkings) > 0 {
		r.completeFinalMarkings()
	}
	highLevel := slices.ContainsFunc([]string{"highlevel", "symmetric", "hlpng"}, func(word string) bool {
		return strings.Contains(strings.ToLower(r.grammar), word)
	})
	if highLevel || len(r.declarations) > 0 || !FitsProM(r.net) {
		return
	}
	if !strings.HasPrefix(r.grammar, "http") { // such a tool spells its labels in a way of its own too
		r.grammar = grammars + "ptnet"
	}
	rest := orNew(copyOfKept(r.net.Kept), "net")
	rest.CreateAttr(grammarAttribute, r.grammar)
	replaceKept(&r.net.Kept, rest)
}

// completeFinalMarkings adds the counters, which the file does not have and which always hold one token.
func (r *reader) completeFinalMarkings() {
	known := map[*cpn.Place]bool{}
	for _, n := range r.nodes {
		known[n.place] = true
	}
	for _, n := range r.proxies {
		known[n.place] = true
	}
	for _, page := range r.net.Pages {
		for _, p := range page.Places {
			for i := 0; i < len(r.net.FinalMarkings) && !known[p]; i++ {
				r.net.FinalMarkings[i] = append(r.net.FinalMarkings[i], cpn.FinalTokens{Place: p.ID, Count: 1})
			}
		}
	}
}

func orNew(rest *etree.Element, tag string) *etree.Element {
	if rest == nil {
		return etree.NewElement(tag)
	}
	return rest
}

// replaceKept makes rest our kept XML, and leaves the old list alone, since copies of the net may share it.
func replaceKept(kept *cpn.Kept, rest *etree.Element) {
	var others cpn.Kept
	for _, remainder := range *kept {
		if remainder.Format != format {
			others = append(others, remainder)
		}
	}
	if len(rest.Attr)+len(rest.Child) > 0 {
		others = append(others, cpn.Remainder{Format: format, XML: rest})
	}
	*kept = others
}

// silentMarks returns ProM's element and the property of stochastic nets, of which either can say "silent".
func silentMarks(transition *etree.Element) (prom, property *etree.Element) {
	for _, p := range children(specificTo(transition, "StochasticPetriNet"), "property") {
		if attr(p, "key") == "invisible" {
			property = p
		}
	}
	return specificTo(transition, "ProM"), property
}

func saysSilent(prom, property *etree.Element) bool {
	return strings.Contains(attr(prom, "activity"), invisible) ||
		strings.EqualFold(strings.TrimSpace(text(property)), "true")
}

// readSilent leaves the marks' elements without their values, so that writing knows which the file had.
func readSilent(t *cpn.Transition) {
	if !saysSilent(silentMarks(t.Kept.Of(format))) {
		return
	}
	t.Silent = true
	rest := copyOfKept(t.Kept)
	prom, property := silentMarks(rest)
	takeAttr(prom, "activity")
	if property != nil {
		property.SetText("false")
	} else if len(prom.Attr) <= 2 && len(prom.Child) == 0 {
		rest.RemoveChild(prom)
	}
	replaceKept(&t.Kept, rest)
}

// withSilentMark adds the mark of a silent transition to a copy of its kept XML.
func withSilentMark(t *cpn.Transition, rest *etree.Element) *etree.Element {
	if !t.Silent {
		return rest
	}
	rest = orNew(rest, "transition")
	prom, property := silentMarks(rest)
	if property != nil {
		property.SetText("true")
	} else if prom == nil {
		prom = rest.CreateElement("toolspecific")
		prom.CreateAttr("tool", "ProM")
		prom.CreateAttr("version", "6.4")
	}
	if prom != nil {
		prom.CreateAttr("activity", invisible)
	}
	return rest
}

func readFinalMarkings(net *cpn.Net) (warnings cpn.Diagnostics) {
	markings := children(child(net.Kept.Of(format), "finalmarkings"), "marking")
	if len(markings) == 0 {
		return nil
	}
	warn := func(format string, args ...any) {
		warnings = append(warnings, cpn.Diagnostic{
			Severity: cpn.Warning, Code: "unreadable-value", Where: cpn.Location{Node: "final marking"},
			Message: fmt.Sprintf(format, args...),
		})
	}
	inModel := map[string]string{}
	for _, page := range slices.Backward(net.Pages) {
		for _, p := range page.Places {
			inModel[restored(p.Original.ID, p.ID)] = p.ID
		}
	}
	var read []cpn.FinalMarking
	for _, element := range markings {
		var marking cpn.FinalMarking
		for place := range element.ChildElementsSeq() {
			id := attr(place, "idref")
			count, err := strconv.ParseUint(labelText(place), 10, 31)
			if err != nil {
				warn("%q is no number of tokens for the place %q, so no final marking is read", labelText(place), id)
				return warnings
			}
			if count == 0 {
				continue
			}
			if found, exists := inModel[id]; exists {
				id = found
			} else {
				warn("no place has the id %q", id)
			}
			marking = append(marking, cpn.FinalTokens{Place: id, Count: int(count)})
		}
		read = append(read, marking)
	}
	net.FinalMarkings = append(net.FinalMarkings, read...)
	rest := copyOfKept(net.Kept)
	rest.RemoveChild(child(rest, "finalmarkings"))
	replaceKept(&net.Kept, rest)
	return warnings
}

// withFinalMarkings adds the final markings to a copy of the net's kept XML. written has, by a place's ID in the
// model, the ids that stand for it in the file.
func withFinalMarkings(net *cpn.Net, rest *etree.Element, written map[string][]string) *etree.Element {
	if len(net.FinalMarkings) == 0 {
		return rest
	}
	rest = orNew(rest, "net")
	take(rest, "finalmarkings")
	list := rest.CreateElement("finalmarkings")
	for _, marking := range net.FinalMarkings {
		element := list.CreateElement("marking")
		listed := map[string]bool{}
		for _, tokens := range marking {
			ids, exists := written[tokens.Place]
			if !exists {
				ids = []string{tokens.Place}
			}
			for _, id := range ids {
				if !listed[id] {
					place := element.CreateElement("place")
					place.CreateAttr("idref", id)
					place.CreateElement("text").SetText(strconv.Itoa(tokens.Count))
				}
				listed[id] = true
			}
		}
	}
	return rest
}

// noteHidden looks at what goes into our data, for things that change what the net means to the tool that wrote them.
func (d *document) noteHidden(left *etree.Element) {
	hide := func(what, effect string) {
		message := what + " are in cpnx's own data, where other tools do not look, so for them " + effect
		if slices.ContainsFunc(d.diagnostics, func(told cpn.Diagnostic) bool { return told.Message == message }) {
			return
		}
		d.diagnostics = append(d.diagnostics, cpn.Diagnostic{
			Severity: cpn.Warning, Code: "hidden-meaning", Message: message,
			Fix: "--to pnml-prom writes them where those tools look, outside the ISO grammar",
		})
	}
	if child(left, "finalmarkings") != nil {
		hide("final markings", "the net has none")
	}
	if saysSilent(silentMarks(left)) {
		hide("the marks of silent transitions", "those are visible")
	}
	if guard := attr(left, "guard"); guard != "" && guard != "true" || child(left, "writeVariable") != nil {
		hide("data guards and variables", "the net has none")
	}
	if child(left, "delay") != nil || labelText(child(left, "timed")) == "true" {
		hide("time intervals and rates", "the net is untimed")
	}
}
