package jobs

import (
	"bytes"
	"encoding/gob"

	"github.com/beevik/etree"

	"github.com/cpnx/cpnx"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/workbench/internal/worker"
)

// Model is the net that jobs work on.
type Model struct {
	// Name is what reports call it.
	Name   string
	Source cpnx.Source
}

func init() {
	// What a net keeps of its file is XML made of these.
	gob.Register(&etree.Element{})
	gob.Register(&etree.CharData{})
	gob.Register(&etree.Comment{})
	gob.Register(&etree.Directive{})
	gob.Register(&etree.ProcInst{})
}

// Pack prepares the model for its way to a worker. JSON would lose the places in the file that diagnostics point to.
func (m Model) Pack() (*worker.Model, error) {
	var data bytes.Buffer
	err := gob.NewEncoder(&data).Encode(m)
	return &worker.Model{Data: data.Bytes()}, err
}

func unpack(packed *worker.Model) (m Model, err error) {
	err = gob.NewDecoder(bytes.NewReader(packed.Data)).Decode(&m)
	return m, err
}

const firstSeed = 1

// options let the model read in its own folder, and write nowhere.
func (m Model) options() engine.Options {
	return engine.Options{Limits: m.Source.Limits, Dir: m.Source.Dir, Name: m.Name, Seed: firstSeed}
}
