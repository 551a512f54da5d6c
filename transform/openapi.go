// Package transform makes nets: from an OpenAPI document, from such a net and a log, and by unfolding.
package transform

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/transform/internal/links"
	"github.com/cpnx/cpnx/transform/internal/spec"
)

// OpenAPIOptions control how an OpenAPI document becomes a net. The zero value gives the defaults.
type OpenAPIOptions struct {
	// Clients, and IDs for each of them, are what a simulation or state space has to play with: by default 2 and 1.
	// They do not bear on the replay of a log.
	Clients, IDs int
	// Links is the content of a links file, whose links are added to the document's. LinksName is for messages.
	Links     []byte
	LinksName string
	// MoreLinks are further links files.
	MoreLinks []LinksFile
	// InferLinks adds links that are guessed from paths and schemas, each told in a diagnostic.
	InferLinks bool
	// MaxGuesses bounds the guessed links, and is by default [DefaultMaxGuesses].
	MaxGuesses int
	// SaveGuesses, if set, is given the guessed links as the content of a links file.
	SaveGuesses func(linksFile []byte) error
	// Policy is the content of an ownership policy, from which the net is then made, in place of links.
	// PolicyName is for messages.
	Policy     []byte
	PolicyName string
}

// LinksFile is the content of a links file, with its name for messages.
type LinksFile struct {
	Name    string
	Content []byte
}

// DefaultMaxGuesses is the number of guessed links at which guessing stops, unless the options say otherwise.
const DefaultMaxGuesses = 50_000

// maxSamples bounds clients times ids, far above what a state space can take.
const maxSamples = 500

// FromOpenAPI makes a net from an OpenAPI 3 or Swagger 2.0 document. The path, if there is one, is where the
// document lies; it can refer to files in that folder, and to nothing else.
//
// Each status of an operation is a transition. A link puts a token (client, id) on a place of its target, which
// the target's transitions read without consuming it. The net has no positions, and carries what a replay needs.
func FromOpenAPI(
	ctx context.Context, r io.Reader, path string, limits cpn.Limits, options OpenAPIOptions,
) (*cpn.Net, cpn.Diagnostics, error) {
	clients, ids := cmp.Or(options.Clients, 2), cmp.Or(options.IDs, 1)
	if clients < 0 || ids < 0 || ids > maxSamples/clients {
		return nil, nil, fmt.Errorf("%d clients with %d ids each: there can be from 1 to %d ids in all", clients,
			ids, maxSamples)
	}
	api, diagnostics, err := spec.Load(ctx, r, path, limits)
	if err != nil {
		return nil, nil, err
	}
	if options.Policy != nil {
		net, more, err := fromPolicy(api, limits, options, clients, ids)
		return net, append(diagnostics, more...), err
	}
	grants, more, err := findGrants(ctx, api, limits, options)
	if err != nil {
		return nil, nil, err
	}
	diagnostics = append(diagnostics, more...)
	if len(grants) == 0 {
		fix := "try --infer-links, or write links in the document or in a file for --links"
		if options.InferLinks {
			fix = "write links in the document or in a file for --links"
		}
		diagnostics = append(diagnostics, cpn.Diagnostic{Severity: cpn.Warning, Code: "no-links", Fix: fix,
			Message: "no link hands out an id, so the net has no places and can detect nothing"})
	}
	return newPlan(api, grants).net(clients, ids), diagnostics, nil
}

func findGrants(
	ctx context.Context, api *spec.API, limits cpn.Limits, options OpenAPIOptions,
) (_ []links.Grant, diagnostics cpn.Diagnostics, err error) {
	files := options.MoreLinks
	if options.Links != nil {
		files = append([]LinksFile{{options.LinksName, options.Links}}, files...)
	}
	for _, file := range files {
		name := cmp.Or(file.Name, "links file")
		more, err := api.AddLinks(ctx, file.Content, name, limits)
		if err != nil {
			return nil, nil, fmt.Errorf("%s: %w", name, err)
		}
		diagnostics = append(diagnostics, more...)
	}
	grants, more := links.Resolve(api)
	diagnostics = append(diagnostics, more...)
	if !options.InferLinks {
		return grants, diagnostics, nil
	}
	guesses, err := links.Infer(api, grants, cmp.Or(options.MaxGuesses, DefaultMaxGuesses))
	if err != nil {
		return nil, nil, err
	}
	var entries []spec.FileLink
	for _, guess := range guesses {
		grants, entries = append(grants, guess.Grants()...), append(entries, guess.FileLink())
		diagnostics = append(diagnostics, guess.Diagnostic())
	}
	if options.SaveGuesses != nil {
		var file []byte
		if file, err = spec.FormatLinks(entries); err == nil {
			err = options.SaveGuesses(file)
		}
	}
	return grants, diagnostics, err
}
