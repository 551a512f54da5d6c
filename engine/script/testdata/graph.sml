NoOfNodes ()
CalculateOccGraph (); CalculateSccGraph (); (NoOfNodes (), NoOfArcs (), EntireGraphCalculated (), SccGraphCalculated ())
rev (EvalAllArcs ArcDescriptor)
NodeDescriptor 5
(OutArcs 3, InArcs 2, OutNodes 3, InNodes 2, Arcs (3, 2), Arcs (1, 3))
(NodesInPath (1, 5), ArcsInPath (1, 5), NodesInPath (3, 3), ArcsInPath (3, 3), Reachable (3, 2), Reachable (2, 1))
NodesInPath (5, 1)
(ArcToTI 4, ArcToBE 4, mkst_BE (ArcToBE 4), TI.All, map mkst_PI PI.All)
rev (EvalAllNodes NodeToScc)
(SccNoOfNodes (), SccNoOfArcs (), TerminalSccs (), PredAllSccs SccTrivial, AllReachable ())
val s = NodeToScc 2; (SccToNodes s, SccToArcs s, SccOutArcs s, SccInArcs s, SccInNodes s, length (SccOutNodes s))
(SccArcsInPath (InitScc, NodeToScc 5), SccNodesInPath (InitScc, s), SccNodesInPath (s, InitScc), SccArcsInPath (s, InitScc))
PredNodes (EntireGraph, fn n => length (PredAllNodes (fn _ => true)) > n, 2)
PredNodes ([5, 1, 4, 2], fn n => n > 1, 2)
SearchReachableNodes (2, fn _ => true, NoLimit, fn n => n, [], op ::)
SearchReachableArcs (2, fn _ => true, NoLimit, fn _ => 1, 0, op +)
SearchReachableSccs (s, SccTerminal, NoLimit, fn _ => 1, 0, op +)
(UpperInteger (Mark.Top'Out 1), LowerInteger (Mark.Top'Out 1), MaxEnab (), ColorSearch (2, Mark.Top'Out 1))
fun both n = 7 :: Mark.Top'Count 1 n ++ Mark.Top'Out 1 n; (sort_int_list (UpperMultiSet both), LowerMultiSet both)
(ListDeadMarkings (), sort_int_list (SccListDeadMarkings ()), ListHomeMarkings (), ListHomeScc (), MinimalHomeSpace ())
(HomeSpace [4, 5], HomeSpace' [4, 5], HomeMarking 5, HomeMarking' 5, HomePredicate Terminal, InitialHomeMarking ())
(ListDeadTIs (), ListLiveTIs (), TIsLive TI.All, TIsDead ([TI.Top'Up 1], 3), TIsDead ([TI.Top'Up 1], 4))
(BEsDead ([Bind.Top'Up (1, {x = 0})], 1), BEsDead ([Bind.Top'Up (1, {x = 0})], 2))
(map (fn t => TIsFairness [t]) TI.All, ListImpartialTIs (), ListFairTIs (), ListJustTIs ())
map BEsFairness [[Bind.Top'Up (1, {x = 2})], [Bind.Top'Up (1, {x = 0})], [Bind.Top'Up (1, {x = 1})]]
val out = NF ("out", fn n => Mark.Top'Out 1 n <> []); (eval_node (POS out) 1, eval_node (EV out) 1)
eval_node (EV out) 4
(eval_node (EV FF) 4, eval_node (INV (EV out)) 4, eval_node (EV (INV out)) 4, eval_node (EV (POS out)) 4)
eval_node (AND (out, NF ("only where out holds", fn n => hd (Mark.Top'Out 1 n) = 2))) 1
eval_arc out 1
eval_node (foldl (fn (_, f) => NOT f) TT (20000`())) 1
use (ogpath ^ "ASKCTL/ASKCTLloader.sml"); eval_node TT 1
Mark.Top'Count 1 6
Mark.Top'Count 2 1
Mark.Top'Cont 1 1
st_Mark.Top'Cont 1 1
TI.Top'Sideways 1
Bind.Top'Sideways (1, {})
TIsDead ([TI.Top'Up 2], 1)
DestNode 0
SccToNodes 1
eval_node TT ~3
OGSet.StringRepOptions'TI #2; OGSet.StringRepOptions'PI #2; OGSet.StringRepOptions'Mark (op ^); (ArcDescriptor 1, st_Mark.Top'Out 1 5)
OGSet.NodeDescriptorOptions (fn n => "node " ^ st_Node n); NodeDescriptor 2
DeleteStateSpace (); top := 11; CalculateOccGraph (); PredAllNodes (fn _ => true)
