package jobs

import (
	"bytes"
	"context"

	"github.com/cpnx/cpnx"
	"github.com/cpnx/cpnx/cpn"
)

// Exported is a net in another format, with what that format could not hold.
type Exported struct {
	Data        []byte
	Diagnostics cpn.Diagnostics
}

func (d *Desk) export(ctx context.Context, target cpnx.Target) (Exported, error) {
	var file bytes.Buffer
	source := d.model.Source
	diagnostics, err := source.Convert(ctx, &file, target)
	return Exported{file.Bytes(), diagnostics}, err
}
