package document

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/cpnx/cpnx"
)

// Batch is edits that make one step of undo.
type Batch struct {
	// Revision is that of the snapshot whose ids the edits use. Zero stands for the current one.
	Revision int `json:"revision"`
	// Merge, if it is that of the batch just before, makes this batch replace that one. It then has the ids of the
	// net before both. Typing in one field is one step in this way.
	Merge string `json:"merge"`
	Edits Edits  `json:"edits"`
}

// Result says what a batch did.
type Result struct {
	// Revision is that of the snapshot which has the edits.
	Revision int `json:"revision"`
	// Created has the ids of the objects that the edits were meant to add.
	Created []string `json:"created"`
	// Renamed has the new id of each object whose id has changed, and "" for one that is gone. That happens only in
	// the text format, where ids follow from names and order.
	Renamed map[string]string `json:"renamed"`
}

// Edit is one change. In place of an id it may say "$1" for the first object that its batch created, and so on.
type Edit interface {
	apply(*draft) error
}

// Edits is a list of edits. In JSON each is an object with one member, as in {"delete": {"ids": ["ID7"]}}.
type Edits []Edit

var decoders = map[string]func([]byte) (Edit, error){
	"addPlace": decode[AddPlace], "addTransition": decode[AddTransition], "addNote": decode[AddNote],
	"connect": decode[Connect], "setArcKind": decode[SetArcKind], "duplicate": decode[Duplicate],
	"paste": decode[Paste], "delete": decode[Delete], "setText": decode[SetText], "replaceText": decode[ReplaceText],
	"move": decode[Move], "moveInscription": decode[MoveInscription], "bend": decode[Bend], "tidy": decode[Tidy],
	"addDeclaration": decode[AddDeclaration], "moveDeclaration": decode[MoveDeclaration],
	"setRealTime": decode[SetRealTime], "addMonitor": decode[AddMonitor], "setMonitor": decode[SetMonitor],
	"addPage": decode[AddPage], "moveToSubpage": decode[MoveToSubpage], "setSubpage": decode[SetSubpage],
	"setPort": decode[SetPort], "assignSocket": decode[AssignSocket], "fuse": decode[Fuse],
}

func decode[E Edit](data []byte) (Edit, error) {
	var edit E
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&edit)
	return edit, err
}

// UnmarshalJSON refuses edits and fields that it does not know.
func (e *Edits) UnmarshalJSON(data []byte) error {
	var list []map[string]json.RawMessage
	if err := json.Unmarshal(data, &list); err != nil {
		return err
	}
	*e = nil
	for _, members := range list {
		if len(members) != 1 {
			return errors.New("an edit is an object with one member")
		}
		for name, fields := range members {
			if decoders[name] == nil {
				return fmt.Errorf("there is no edit %q", name)
			}
			edit, err := decoders[name](fields)
			if err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			*e = append(*e, edit)
		}
	}
	return nil
}

func changesMeaning(edit Edit) bool {
	switch edit.(type) {
	case Move, MoveInscription, Bend, Tidy, AddNote:
		return false
	}
	return true
}

// edit returns the version that follows from the edits.
func (v *version) edit(ctx context.Context, edits Edits, options cpnx.Options) (*version, Result, error) {
	if len(edits) == 0 {
		return nil, Result{}, errors.New("there are no edits")
	}
	if replace, ok := edits[0].(ReplaceText); ok && len(edits) == 1 && v.file.kind == cpnx.KindText {
		next, err := loadText(ctx, v.file.encode(replace.Text), plainText(replace.Text), options, v)
		return next, Result{}, err
	}
	if v.file.errors != nil {
		return nil, Result{}, errors.New("the text has errors: mend those before you change the picture")
	}
	next, created, err := v.editNet(ctx, edits, options)
	if err != nil {
		return nil, Result{}, err
	}
	result := Result{Created: created}
	if v.file.kind == cpnx.KindText {
		if next, err = next.asText(ctx, options, &result); err != nil {
			return nil, Result{}, err
		}
	}
	next.meaning = v.meaning
	if slices.ContainsFunc(edits, changesMeaning) {
		next.meaning = next.net
	}
	return next, result, nil
}

func (v *version) editNet(ctx context.Context, edits Edits, options cpnx.Options) (*version, []string, error) {
	d := &draft{version: &version{file: v.file, net: v.net.Clone(), floating: maps.Clone(v.floating), lastID: v.lastID}}
	for _, edit := range edits {
		d.objects = indexOf(d.net)
		if err := edit.apply(d); err != nil {
			return nil, nil, err
		}
	}
	if slices.ContainsFunc(edits, changesMeaning) {
		if err := d.mend(v.net, options.Limits); err != nil {
			return nil, nil, err
		}
	}
	return d.version, d.created, d.arrange(ctx)
}
