package core

// Bridge leads from an engine.Net to the [Net] inside it, and from this package's results back to the public types.
// Those are parameters because package engine imports this one.
type Bridge[Step, Marking any] struct {
	Net *Net
	// Step describes the binding that a machine is visiting. With a nil effect it has no tokens.
	Step func(*Machine, *Effect) Step
	// Marking takes over a state.
	Marking func(*State) Marking
	// State is the way back.
	State func(Marking) *State
}

// Handle is what engine.Net embeds, so that the module's other packages can get at its bridge and nobody else can.
type Handle[Step, Marking any] struct{ hidden Bridge[Step, Marking] }

// NewHandle hides a bridge.
func NewHandle[Step, Marking any](b Bridge[Step, Marking]) Handle[Step, Marking] {
	return Handle[Step, Marking]{b}
}

func (h Handle[Step, Marking]) bridge() Bridge[Step, Marking] { return h.hidden }

// Of returns the bridge of an engine.Net.
func Of[Step, Marking any](net interface{ bridge() Bridge[Step, Marking] }) Bridge[Step, Marking] {
	return net.bridge()
}
