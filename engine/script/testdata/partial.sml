top := 1000; OGSet.StopOptions {Nodes = 3, Arcs = NoLimit, Secs = NoLimit, Predicate = fn _ => false}
CalculateOccGraph ()
(NoOfNodes (), EntireGraphCalculated (), map FullyProcessed [1, 3], Processed 2, Mark.Top'Count 1 3, OutNodes 1)
(PredNodes (EntireGraph, fn _ => true, 1), Reachable (1, 3), eval_node (POS (NF ("", fn n => n = 2))) 1)
ListDeadMarkings ()
Terminal 3
Reachable (3, 1)
HomeMarking 3
eval_node (INV (NF ("", fn n => n < 4))) 1
CalculateOccGraph (); NoOfNodes ()
OGSet.StopOptions {Nodes = 0, Arcs = 0, Secs = 0, Predicate = fn n => Mark.Top'Count 1 n = [20]}; CalculateOccGraph (); NoOfNodes () < 30
OGSet.StopOptions {Nodes = 0, Arcs = 0, Secs = 0, Predicate = fn n => hd []}; CalculateOccGraph ()
OGSet.StopOptions {Nodes = 0, Arcs = 0, Secs = 0, Predicate = fn n => (CalculateOccGraph (); true)}; CalculateOccGraph ()
OGSet.StopOptions {Nodes = 0, Arcs = 0, Secs = 300, Predicate = fn _ => false}; CalculateOccGraph (); NoOfNodes ()
OGSet.BranchingOptions {TransInsts = 1, Bindings = 0, Predicate = fn _ => true}
OGSet.BranchingOptions {TransInsts = 0, Bindings = 0, Predicate = fn n => Mark.Top'Count 1 n <> [3]}
DeleteStateSpace (); CalculateOccGraph (); (NoOfNodes (), EvalAllArcs SourceNode, ListProcDeadlocks ())
