package main

import (
	"context"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/query"
	"github.com/cpnx/cpnx/engine/statespace"
	"github.com/cpnx/cpnx/mining"
)

// askAll is [query.AskWith], but with --sound the last question is soundness, which has a search of its own.
func askAll(
	ctx context.Context, c *cli.Context, net *engine.Net, options statespace.Options, questions []query.Question,
) (*query.Result, error) {
	ctx, release := withTimeLimit(ctx, c)
	defer release()
	portfolio := query.Options{Search: options, AnyTrace: c.Bool("any-trace"), Techniques: techniquesOf(c)}
	if !c.Bool("sound") {
		return query.AskWith(ctx, net, portfolio, questions...)
	}
	result := &query.Result{}
	if others := questions[:len(questions)-1]; len(others) > 0 {
		var err error
		if result, err = query.AskWith(ctx, net, portfolio, others...); err != nil {
			return nil, err
		}
	}
	sound, err := mining.Soundness(ctx, net, options)
	if err != nil {
		return nil, err
	}
	if sound.Restarted {
		fmt.Fprintln(c.App.ErrWriter,
			"cpnx: warning: soundness is judged from one token on the source, which is not the initial marking")
	}
	result.Answers = append(result.Answers, sound.Answer)
	result.Nodes, result.Arcs = max(result.Nodes, sound.Nodes), max(result.Arcs, sound.Arcs)
	return result, nil
}
