package cpnxml

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/beevik/etree"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/mlname"
	"github.com/cpnx/cpnx/internal/textio"
	"github.com/cpnx/cpnx/internal/xmlio"
)

// The data block holds what .cpn has no place for. The editor drops unknown XML when it saves, so the data is an
// ML comment: JSON, compressed and in base 64, so that no text in it can end the comment.
const (
	// dataVersion is written only where version 1 lacks something: final markings or silent transitions.
	dataVersion = 2
	dataTitle   = "cpnx data"
	dataHeading = "(* cpnx-data %d: what this net had in another format. It has no effect here, and can be deleted."
	// dataDeclaration interrupts the comment on its first line, which every reader of version 1 skips.
	dataDeclaration = " *) " + mlname.Nothing + " (*"
	dataEnd         = "*)"
)

var dataStart = regexp.MustCompile(`^\(\* cpnx-data (\d+):.*`)

// objectData is what the data block holds for one object, or for the net.
type objectData struct {
	Kind string `json:"kind"`
	// ID and Name are as written. A name that differs on reading was changed by the user.
	ID      string   `json:"id,omitempty"`
	Name    string   `json:"name,omitempty"`
	OldID   *string  `json:"oldId,omitempty"`
	OldName *string  `json:"oldName,omitempty"`
	Kept    []packed `json:"kept,omitempty"`
	// Final has, for the net, each final marking. Silent has the ids of its silent transitions.
	Final  [][]finalTokens `json:"final,omitempty"`
	Silent []string        `json:"silent,omitempty"`
}

type packed struct {
	Format string `json:"format"`
	XML    string `json:"xml"`
}

func (f *file) addDataBlock() error {
	var stored []objectData
	own := objectData{Kind: "net", ID: f.net.ID, Name: f.net.Name, Kept: pack(f.net.Kept)}
	version := 1
	if own.storeMining(f.net) {
		version = dataVersion
	}
	if own.ID+own.Name != "" || own.Kept != nil || version > 1 {
		stored = append(stored, own)
	}
	for _, r := range f.records {
		if p := r.data(); p.OldID != nil || p.OldName != nil || p.Kept != nil {
			stored = append(stored, p)
		}
	}
	if stored == nil {
		return nil
	}
	var compressed bytes.Buffer
	zipper := zlib.NewWriter(&compressed)
	if err := json.NewEncoder(zipper).Encode(stored); err != nil {
		return err
	}
	if err := zipper.Close(); err != nil {
		return err
	}
	text := fmt.Appendf(nil, dataHeading, version)
	if !f.envelope.commentOnly {
		text = append(text, dataDeclaration...)
	}
	text = append(text, '\n')
	for line := range slices.Chunk(base64.StdEncoding.AppendEncode(nil, compressed.Bytes()), 100) {
		text = append(append(text, line...), '\n')
	}
	// With no layout, the text is in the file once.
	bare := etree.NewElement(keptFormat)
	bare.CreateAttr(markOrder, "")
	comment := &cpn.Declaration{
		Kind: cpn.ML, Text: string(text) + dataEnd, Kept: cpn.Kept{{Format: keptFormat, XML: bare}},
	}
	f.net.Declarations = append(f.net.Declarations,
		&cpn.Declaration{Kind: cpn.Block, Text: dataTitle, Children: []*cpn.Declaration{comment}})
	return nil
}

func (r *record) data() objectData {
	p := objectData{Kind: r.kind, ID: *r.id, Kept: pack(*r.kept)}
	if r.original != nil {
		p.OldID, p.OldName = r.original.ID, r.original.Name
	}
	if p.OldID == nil && r.oldID != *r.id && r.oldID != "" {
		p.OldID = &r.oldID
	}
	if p.OldName == nil && r.name != nil && r.oldName != *r.name {
		p.OldName = &r.oldName
	}
	if p.OldName != nil && r.name != nil {
		p.Name = *r.name
	}
	return p
}

func pack(kept cpn.Kept) []packed {
	var others []packed
	for _, keptXML := range kept {
		if keptXML.Format != keptFormat && keptXML.XML != nil {
			var text strings.Builder
			keptXML.XML.WriteTo(&text, &etree.WriteSettings{CanonicalText: true, CanonicalAttrVal: true})
			others = append(others, packed{keptXML.Format, text.String()})
		}
	}
	return others
}

// takeDataBlock removes the data block from the declarations under parent, and returns its data. One that cannot be
// read stays where it is, as an ordinary comment.
func (r *reader) takeDataBlock(parent *node) ([]objectData, error) {
	if parent == nil {
		return nil, nil
	}
	for i, n := range parent.children {
		var stored []objectData
		var err error
		switch n.key {
		case "block":
			stored, err = r.takeDataBlock(n)
		case "ml", "errordecl":
			stored, err = r.readDataBlock(n)
		}
		if stored != nil && (n.key != "block" || len(n.children) == 1 && n.child("id").content() == dataTitle) {
			parent.children = slices.Delete(parent.children, i, i+1)
		}
		if stored != nil || err != nil {
			return stored, err
		}
	}
	return nil, nil
}

func (r *reader) readDataBlock(n *node) ([]objectData, error) {
	text := n.content()
	heading := dataStart.FindStringSubmatch(text)
	if heading == nil {
		return nil, nil
	}
	if version, err := strconv.Atoi(heading[1]); err != nil || version > dataVersion {
		return nil, fmt.Errorf(
			"the block %q has version %s, and this cpnx reads up to version %d: use a newer cpnx, or delete the block",
			dataTitle, heading[1], dataVersion)
	}
	encoded := strings.Join(strings.Fields(strings.TrimSuffix(strings.TrimSuffix(text[len(heading[0]):], ";"),
		dataEnd)), "")
	stored, err := decodeDataBlock(encoded, r.limits)
	if _, tooLarge := errors.AsType[*cpn.LimitError](err); tooLarge {
		return nil, err
	} else if err != nil {
		where := locateDataBlock()
		where.ID = n.get("id")
		r.warn("damaged-data", where, "what the net had in another format cannot be restored: %v", err)
		return nil, nil
	}
	r.commentOnly = syntax.IsBlank(text)
	return stored, nil
}

func locateDataBlock() cpn.Location { return cpn.Location{Node: fmt.Sprintf("block %q", dataTitle)} }

func decodeDataBlock(encoded string, limits cpn.Limits) ([]objectData, error) {
	unzipper, err := zlib.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(encoded)))
	if err != nil {
		return nil, err
	}
	data, err := textio.ReadAll(unzipper, limits)
	if err != nil {
		return nil, err
	}
	var stored []objectData
	err = json.Unmarshal(data, &stored)
	return stored, err
}

// restoreData hands each object its data. That of an object which the user has deleted goes with it.
func restoreData(net *cpn.Net, stored []objectData, limits cpn.Limits) error {
	type address struct{ kind, id string }
	byAddress := map[address]objectData{}
	for _, p := range stored {
		byAddress[address{p.Kind, p.ID}] = p
		if p.Kind == "net" {
			net.ID, net.Name = p.ID, p.Name
			p.restoreMining(net)
			if err := unpack(&net.Kept, p.Kept, limits); err != nil {
				return err
			}
		}
	}
	for _, e := range entries(net) {
		if p, found := byAddress[address{e.kind, *e.id}]; found {
			delete(byAddress, address{e.kind, *e.id})
			p.restoreIdentity(e)
			if err := unpack(e.kept, p.Kept, limits); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p objectData) restoreIdentity(e entry) {
	if e.name == nil || *e.name != p.Name {
		p.OldName = nil
	}
	if p.OldID == nil && p.OldName == nil {
		return
	}
	e.kept.Of(keptFormat).CreateAttr(markID, *e.id)
	if e.original != nil {
		*e.original = cpn.Original{ID: p.OldID, Name: p.OldName}
		return
	}
	// Nothing refers to the kinds that have no Original, so they can have their old selves back.
	if p.OldID != nil {
		*e.id = *p.OldID
	}
	if p.OldName != nil {
		*e.name = *p.OldName
	}
}

func unpack(kept *cpn.Kept, others []packed, limits cpn.Limits) error {
	for _, other := range others {
		doc, err := xmlio.Parse([]byte(other.XML), limits)
		if err != nil {
			return fmt.Errorf("the block %q: %w", dataTitle, err)
		}
		*kept = append(*kept, cpn.Remainder{Format: other.Format, XML: doc.Root()})
	}
	return nil
}
