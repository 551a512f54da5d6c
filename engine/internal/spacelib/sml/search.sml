(* Neighbours, paths and searches. *)
fun OutNodes n = distinct (map DestNode (OutArcs n))
fun InNodes n = distinct (map SourceNode (InArcs n))
(* FullyProcessed is there to refuse a node that does not exist. *)
fun Arcs (from, to) = (FullyProcessed to; List.filter (fn arc => DestNode arc = to) (OutArcs from))
val DeadMarking = Terminal

fun ArcToScc arc = NodeToScc (SourceNode arc)
val SccSourceNode = ArcToScc
fun SccDestNode arc = NodeToScc (DestNode arc)
fun SccInitial scc = scc = InitScc
local
  fun arcsAt arcs keep scc = ext_ms (List.filter keep o arcs) (SccToNodes scc)
in
  fun SccToArcs scc = arcsAt OutArcs (fn arc => SccDestNode arc = scc) scc
  fun SccOutArcs scc = arcsAt OutArcs (fn arc => SccDestNode arc <> scc) scc
  fun SccInArcs scc = arcsAt InArcs (fn arc => SccSourceNode arc <> scc) scc
end
fun SccOutNodes scc = distinct (map SccDestNode (SccOutArcs scc))
fun SccInNodes scc = distinct (map SccSourceNode (SccInArcs scc))
fun SccArcs (from, to) = List.filter (fn arc => SccDestNode arc = to) (SccOutArcs from)

fun NodesInPath ends = case nodePath ends of [] => raise NoPathExists | path => path
local
  fun along _ [] = []
    | along between path = map (hd o between) (ListPair.zip (path, tl path))
in
  fun ArcsInPath ends = along Arcs (NodesInPath ends)
  fun SccArcsInPath ends = along SccArcs (SccNodesInPath ends)
end

local
  (* The items are sign * 1 up to sign * count (). The entire graph is visited in the order of their digits. *)
  fun search (count, sign) (area, holds, limit, evaluate, start, combine) =
    let
      fun entire last =
        let
          fun from (0, _, result) = (needWhole (); result)
            | from (i, left, result) =
              if not (holds (sign * i)) then from (nextAsString (i, last), left, result)
              else if left = 1 then combine (evaluate (sign * i), result)
              else from (nextAsString (i, last), left - 1, combine (evaluate (sign * i), result))
        in from (Int.min (1, last), limit, start) end
      fun among ([], _, result) = result
        | among (item :: rest, left, result) =
          if not (holds item) then among (rest, left, result)
          else if left = 1 then combine (evaluate item, result)
          else among (rest, left - 1, combine (evaluate item, result))
    in if area = EntireGraph then entire (count ()) else among (area, limit, start) end

  fun searchAll search (holds, evaluate, start, combine) =
    search (EntireGraph, holds, NoLimit, evaluate, start, combine)
  fun select search (area, holds, limit) = search (area, holds, limit, fn item => item, [], op ::)
  fun evaluateAll search (area, evaluate) = search (area, fn _ => true, NoLimit, evaluate, [], op ::)
  fun searchFrom search reachable (first, holds, limit, evaluate, start, combine) =
    search (reachable first, holds, limit, evaluate, start, combine)
in
  fun SearchNodes query = search (NoOfNodes, 1) query
  fun SearchAllNodes query = searchAll SearchNodes query
  val PredNodes = select SearchNodes
  fun PredAllNodes holds = PredNodes (EntireGraph, holds, NoLimit)
  fun EvalNodes query = evaluateAll SearchNodes query
  fun EvalAllNodes evaluate = EvalNodes (EntireGraph, evaluate)
  fun SearchReachableNodes query = searchFrom SearchNodes nodesFrom query

  fun SearchArcs query = search (NoOfArcs, 1) query
  fun SearchAllArcs query = searchAll SearchArcs query
  val PredArcs = select SearchArcs
  fun PredAllArcs holds = PredArcs (EntireGraph, holds, NoLimit)
  fun EvalArcs query = evaluateAll SearchArcs query
  fun EvalAllArcs evaluate = EvalArcs (EntireGraph, evaluate)
  fun SearchReachableArcs query = searchFrom SearchArcs (ext_ms OutArcs o nodesFrom) query

  fun SearchSccs query = search (SccNoOfNodes, ~1) query
  fun SearchAllSccs query = searchAll SearchSccs query
  val PredSccs = select SearchSccs
  fun PredAllSccs holds = PredSccs (EntireGraph, holds, NoLimit)
  fun EvalSccs query = evaluateAll SearchSccs query
  fun EvalAllSccs evaluate = EvalSccs (EntireGraph, evaluate)
  fun SearchReachableSccs query = searchFrom SearchSccs sccsFrom query
end
