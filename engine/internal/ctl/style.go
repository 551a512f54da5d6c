package ctl

// style is how the searches of a lane go about.
type style struct {
	// breadth is how many moves of a state are weighed before the search goes on with one.
	breadth int
	habit   habit
	aim     aim
	reduced bool
	// A hasty search gives an operand one part in so many of its work. Once it has given so many times its own work in
	// vain, it passes over optional operands that take any.
	parts, patience int64
}

// habit is how a move is found without listing all of them.
type habit uint8

const (
	listing habit = iota
	// roaming takes the first move from a random transition on.
	roaming
	// ranking always starts from the same one, so the path soon runs into a loop.
	ranking
	// repeating starts from the one that fired last, which soon empties places with many tokens.
	repeating
)

// aim is what a search steers to.
type aim uint8

const (
	_ aim = iota // nothing
	// toGoal is to where the goal would hold if the marking never changed.
	toGoal
	// toEnd is to a dead marking in which the search succeeds. There every operand is quick to decide.
	toEnd
	aims
)

// steady is the style of the thorough lane.
var steady = style{breadth: mostKept, aim: toGoal, reduced: true, parts: 1}

// styles are those of the hasty lane, in turn.
var styles = []style{
	{breadth: 1, habit: ranking, parts: 8, patience: 1},
	{breadth: 16, aim: toGoal, reduced: true, parts: 4, patience: 3},
	{breadth: 1, habit: repeating, parts: 8, patience: 1},
	{breadth: 3, habit: ranking, aim: toGoal, parts: 8, patience: 1},
	{breadth: 1, habit: roaming, parts: 32, patience: 1},
	{breadth: 3, habit: repeating, aim: toGoal, parts: 16, patience: 1},
	{breadth: 1, reduced: true, parts: 4, patience: 3},
	{breadth: 4, habit: repeating, aim: toEnd, parts: 16, patience: 1},
	{breadth: 16, aim: toGoal, parts: 16, patience: 3},
}
