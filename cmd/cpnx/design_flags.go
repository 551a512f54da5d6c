package main

import (
	"github.com/urfave/cli/v2"

	"github.com/cpnx/cpnx"
)

func designFlags() []cli.Flag { return nil }

func designOptions(*cli.Context) (cpnx.DesignOptions, error) { return cpnx.DesignOptions{}, nil }
