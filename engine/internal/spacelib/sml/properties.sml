(* The standard properties. *)
fun Reachable ends = not (List.null (nodePath ends))
val SccReachable = Reachable
fun AllReachable () = SccNoOfNodes () = 1

local
  fun overAll (evaluate, combine) = SearchAllNodes (fn _ => true, evaluate, evaluate InitNode, combine)
  fun minus (tokens, taken) = foldl (fn (color, rest) => rm color rest) tokens taken
  fun larger (tokens, bound) = if tokens <<= bound then bound else minus (tokens, bound) ++ bound
  fun smaller (tokens, bound) = if bound <<= tokens then bound else minus (bound, minus (bound, tokens))
in
  fun UpperInteger marking = overAll (size o marking, Int.max)
  fun LowerInteger marking = overAll (size o marking, Int.min)
  fun UpperMultiSet marking = overAll (marking, larger)
  fun LowerMultiSet marking = overAll (marking, smaller)
  fun MaxEnab () = overAll (fn n => length (remdupl (map ArcToTI (OutArcs n))), Int.max)
end
fun UpperTimedMultiSet marking = UpperMultiSet (StripTime o marking)
fun LowerTimedMultiSet marking = LowerMultiSet (StripTime o marking)
fun ColorSearch (color, marking) = PredAllNodes (fn n => mem (marking n) color)
fun EqualsUntimed n = PredAllNodes (fn other => EqualUntimed (n, other))

fun TerminalSccs () = PredAllSccs SccTerminal
fun ListDeadMarkings () = PredAllNodes Terminal
val ListDeadlocks = ListDeadMarkings
fun ListProcDeadlocks () = PredAllNodes (fn n => FullyProcessed n andalso Terminal n)
fun SccListDeadMarkings () = ext_ms SccToNodes (List.filter SccTrivial (TerminalSccs ()))

fun HomePredicate holds = List.all (List.exists holds o SccToNodes) (TerminalSccs ())
fun HomeSpace nodes =
  let val alike = if timedNet then ext_ms EqualsUntimed nodes else nodes
  in length (distinct (List.filter SccTerminal (map NodeToScc alike))) = MinimalHomeSpace () end
fun HomeMarking n = HomeSpace [n]
fun InitialHomeMarking () = HomeMarking InitNode
fun HomeMarkingExists () = MinimalHomeSpace () = 1
fun ListHomeScc () = case TerminalSccs () of [scc] => scc | _ => 0
fun ListHomeMarkings () = case TerminalSccs () of [scc] => SccToNodes scc | _ => []

datatype FairnessProperty = Impartial | Fair | Just | No_Fairness
val ListDeadTIs = deadTransitions
fun ListImpartialTIs () = atLeastAsFair 0
fun ListFairTIs () = atLeastAsFair 1
fun ListJustTIs () = atLeastAsFair 2

local
  (* A binding is worked out again when it is asked for, so the transition is tested first. *)
  fun arcOfElement elements =
    let val ofTransition = arcOfAny (map BEToTI elements)
    in fn arc => ofTransition arc andalso mem elements (ArcToBE arc) end
  fun firstArc chosen n = List.find chosen (OutArcs n)
  fun occurrence (chosen, start) =
    if start = InitNode then SearchArcs (EntireGraph, chosen, 1, SOME, NONE, #1)
    else SearchReachableNodes (start, isSome o firstArc chosen, 1, firstArc chosen, NONE, #1)
  fun lacking chosen = List.find (not o List.exists (isSome o firstArc chosen) o SccToNodes) (TerminalSccs ())
  fun fairness chosen = List.nth ([Impartial, Fair, Just, No_Fairness], fairnessOf chosen)

  fun numbers list = "[" ^ String.concatWith ", " (map Int.toString list) ^ "]"
  fun say (line, answer) = (print (line ^ "\n"); answer)
  fun explainDead query =
    case occurrence query of
      NONE => say ("None of them can occur from node " ^ st_Node (#2 query), true)
    | SOME arc => say ("One of them occurs on the arc " ^ st_Arc arc, false)
  fun explainTerminal (what, NONE) = say ("Every terminal component has one of the " ^ what, true)
    | explainTerminal (what, SOME scc) =
      say ("The terminal component " ^ Int.toString scc ^ " has none of the " ^ what, false)
in
  fun TIsDead (transitions, n) = not (isSome (occurrence (arcOfAny transitions, n)))
  fun BEsDead (elements, n) = not (isSome (occurrence (arcOfElement elements, n)))
  fun TIsLive transitions = not (isSome (lacking (arcOfAny transitions)))
  fun BEsLive elements = not (isSome (lacking (arcOfElement elements)))
  fun BEsStrictlyLive elements = List.all (fn element => BEsLive [element]) elements
  fun TIsFairness transitions = fairness (arcOfAny transitions)
  fun BEsFairness elements = fairness (arcOfElement elements)

  fun Reachable' (from, to) =
    let val ends = "path from node " ^ st_Node from ^ " to node " ^ st_Node to
    in
      case nodePath (from, to) of
        [] => say ("There is no " ^ ends, false)
      | path => say ("A " ^ ends ^ " is: " ^ numbers path, true)
    end
  val SccReachable' = Reachable'
  fun HomeSpace' nodes =
    let val met = map NodeToScc (if timedNet then ext_ms EqualsUntimed nodes else nodes)
    in explainTerminal ("nodes", List.find (not o mem met) (TerminalSccs ())) end
  fun HomeMarking' n = HomeSpace' [n]
  fun TIsDead' (transitions, n) = explainDead (arcOfAny transitions, n)
  fun BEsDead' (elements, n) = explainDead (arcOfElement elements, n)
  fun TIsLive' transitions = explainTerminal ("transitions", lacking (arcOfAny transitions))
  fun BEsLive' elements = explainTerminal ("binding elements", lacking (arcOfElement elements))
end
