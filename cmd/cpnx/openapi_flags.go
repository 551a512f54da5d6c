package main

import (
	"github.com/urfave/cli/v2"

	"github.com/cpnx/cpnx"
)

func openAPIFlags() []cli.Flag { return nil }

func openAPIOptions(*cli.Context) (cpnx.OpenAPIOptions, error) { return cpnx.OpenAPIOptions{}, nil }
