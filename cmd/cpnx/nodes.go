package main

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/urfave/cli/v2"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/query"
	"github.com/cpnx/cpnx/engine/simreport"
	"github.com/cpnx/cpnx/engine/statespace"
)

func nodesCommand() *cli.Command {
	const category = "Which nodes"
	return &cli.Command{
		Name:      "nodes",
		Usage:     "show nodes of the state space: their markings, their arcs and the way to them",
		ArgsUsage: "NET [NUMBER...]",
		Description: `Nodes have the numbers of the state space report. Without a NUMBER, it lists those that meet
all the conditions given. The exit code is 3 if the state space is partial.

Examples:
   cpnx nodes philosophers.cpn 17
   cpnx nodes philosophers.cpn --dead --path
   cpnx nodes philosophers.cpn --where 'size Eating = 2' --brief
   cpnx nodes philosophers.cpn 17 --trace to17.txt`,
		Flags: runFlags(slices.Concat([]cli.Flag{
			&cli.BoolFlag{Category: category, Name: "dead", Usage: "those in which nothing can fire"},
			&cli.BoolFlag{Category: category, Name: "home", Usage: "those that can be reached from every node"},
			&cli.StringFlag{
				Category: category, Name: "where", Usage: "those in which a predicate or CTL `FORMULA` holds",
			},
			&cli.UintFlag{
				Category: category, Name: "first", Usage: "show only the first `N`; 0 shows all",
				DefaultText: fmt.Sprint(defaultNodesShown, ", or all with --brief or a NUMBER"),
			},
			useFlag(),
			&cli.BoolFlag{Name: "brief", Usage: "leave out the markings"},
			&cli.BoolFlag{Name: "arcs", Usage: "show the arcs to and from each node", DefaultText: "with a NUMBER"},
			&cli.BoolFlag{Name: "path", Usage: "show a shortest way from the initial marking to each node"},
			outputFlag{&cli.StringFlag{
				Name: "trace", Usage: "save a shortest way to the first node in `FILE`, as a simulation report",
			}},
			jsonFlag(),
		}, exploreFlags())...),
		Action: showNodes,
	}
}

const defaultNodesShown = 10

func showNodes(c *cli.Context) error {
	numbers, err := nodeNumbers(c)
	if err != nil {
		return err
	}
	path := c.Args().First()
	net, _, err := compileNet(c, path)
	if err != nil {
		return err
	}
	defer net.Close()
	filter, err := filterOf(c, net)
	if err != nil {
		return err
	}
	withArcs := c.Bool("arcs") || len(numbers) > 0 && !c.IsSet("arcs")
	ctx, graph, err := exploreCompiled(c, path, net, func(options *statespace.Options) {
		options.CountOnly = !withArcs && !c.Bool("home") && filter == nil
	})
	if err != nil {
		return err
	}
	if !graph.Complete() {
		ctx = context.WithoutCancel(ctx) // a search that was stopped is shown too, if that is quick
	}
	list := &nodeList{graph: graph}
	if err := list.choose(ctx, c, numbers, filter); err != nil {
		return inFile(path, err)
	}
	if err := list.describe(ctx, nodeDetails{!c.Bool("brief"), withArcs, c.Bool("path")}); err != nil {
		return inFile(path, err)
	}
	if err := saveWayTo(ctx, c, list); err != nil {
		return err
	}
	if c.Bool("json") {
		err = printJSON(c, list)
	} else {
		list.print(textOut(c), len(numbers) == 0)
	}
	if err == nil && !graph.Complete() {
		return statusUndecided
	}
	return err
}

func nodeNumbers(c *cli.Context) (numbers []uint64, err error) {
	if !c.Args().Present() {
		return nil, usageError(c, "nodes takes %s", c.Command.ArgsUsage)
	}
	for _, text := range c.Args().Tail() {
		number, err := strconv.ParseUint(text, 10, 64)
		if err != nil || number == 0 {
			return nil, usageError(c, "%q is no node number: they count from 1", text)
		}
		numbers = append(numbers, number)
	}
	if numbers != nil && (c.Bool("dead") || c.Bool("home") || c.IsSet("where")) {
		return nil, usageError(c, "give either numbers, or --dead, --home and --where")
	}
	return numbers, nil
}

func filterOf(c *cli.Context, net *engine.Net) (*query.Filter, error) {
	if !c.IsSet("where") {
		if c.IsSet("use") {
			return nil, usageError(c, "--use needs --where")
		}
		return nil, nil
	}
	declarations, err := declarationsOf(c)
	if err != nil {
		return nil, err
	}
	filter, err := query.NewFilter(c.Context, net, c.String("where"), declarations...)
	return filter, inFile(c.Args().First(), err)
}

// nodeNumbered returns the node that has a number in the report, which counts from 1.
func nodeNumbered(graph *statespace.Graph, number uint64) (statespace.Node, error) {
	switch {
	case number <= uint64(graph.Nodes()):
		return statespace.Node(number - 1), nil
	case graph.Complete():
		return 0, fmt.Errorf("there is no node %d: the state space has the nodes 1 to %d", number, graph.Nodes())
	}
	return 0, partialError(fmt.Sprintf(
		"node %d was not reached: the partial state space has the nodes 1 to %d", number, graph.Nodes()))
}

// partialError says what a partial state space cannot tell. It has the exit code of a limit.
func partialError(message string) error { return stopError{message, context.DeadlineExceeded} }

// choose finds the nodes that the arguments ask for.
func (l *nodeList) choose(ctx context.Context, c *cli.Context, numbers []uint64, filter *query.Filter) (err error) {
	most := c.Int("first")
	if !c.IsSet("first") && !c.Bool("brief") && numbers == nil {
		most = defaultNodesShown
	}
	add := func(n statespace.Node) {
		l.Count++
		if most == 0 || l.Count <= most {
			l.shown = append(l.shown, n)
		}
	}
	for _, number := range numbers {
		n, err := nodeNumbered(l.graph, number)
		if err != nil {
			return err
		}
		add(n)
	}
	if numbers != nil {
		return nil
	}
	conditions, err := l.conditions(ctx, c, filter)
	if err != nil {
		return err
	}
	for n := range statespace.Node(l.graph.Nodes()) {
		if !slices.ContainsFunc(conditions, func(nodes []statespace.Node) bool { return !holdsNode(nodes, n) }) {
			add(n)
		}
	}
	return nil
}

func holdsNode(sorted []statespace.Node, n statespace.Node) bool {
	_, found := slices.BinarySearch(sorted, n)
	return found
}

// conditions returns the nodes that meet each of the conditions given.
func (l *nodeList) conditions(
	ctx context.Context, c *cli.Context, filter *query.Filter,
) (all [][]statespace.Node, err error) {
	if c.Bool("dead") {
		all = append(all, l.graph.Dead())
	}
	if c.Bool("home") {
		if !l.graph.Complete() {
			return nil, partialError("home markings are known only in a full state space")
		}
		components, err := l.graph.Components(ctx)
		if err != nil {
			return nil, err
		}
		all = append(all, slices.Collect(components.Home()))
	}
	if filter == nil {
		return all, nil
	}
	nodes, unknown, err := filter.Nodes(ctx, l.graph)
	l.Unknown = unknown
	return append(all, nodes), err
}

func saveWayTo(ctx context.Context, c *cli.Context, list *nodeList) error {
	if !c.IsSet("trace") {
		return nil
	}
	path := c.String("trace")
	if len(list.shown) == 0 {
		fmt.Fprintf(c.App.ErrWriter, "cpnx: %s is not written, since no node was found\n", path)
		return nil
	}
	trace, err := list.graph.TraceContext(ctx, list.shown[0])
	if err != nil {
		return inFile(c.Args().First(), err)
	}
	return writeOutput(c, path, func(w io.Writer) error { return simreport.Write(w, c.Args().First(), trace) })
}
