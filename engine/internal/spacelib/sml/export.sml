(* The calls that write files. *)
local
  fun writing (path, write) =
    let val file = TextIO.openOut path
    in write (fn text => TextIO.output (file, text)); TextIO.closeOut file end

  val escape = String.translate (fn #"\"" => "\\\"" | #"\\" => "\\\\" | #"\n" => "\\n" | c => str c)
  fun name item = if item > 0 then "N" ^ Int.toString item else "SCC" ^ Int.toString (~item)
  fun statement (subject, label) = " " ^ subject ^ " [label=\"" ^ escape label ^ "\"];\n"
  fun arcStatement (source, destination) arc =
    statement (name (source arc) ^ " -> " ^ name (destination arc), "A" ^ st_Arc arc ^ ":" ^ st_BE (ArcToBE arc))
  fun graph (describe, ends) (path, items, arcs) =
    writing (path, fn put =>
      (put "digraph cpn_tools_graph {\n";
       app (fn item => put (statement (name item, describe item))) items;
       app (put o arcStatement ends) arcs;
       put "}\n"))
  fun export (path, nodes, arcs) =
    let val ends = ext_ms (fn arc => [SourceNode arc, DestNode arc]) arcs
    in graph (NodeDescriptor, (SourceNode, DestNode)) (path, distinct (nodes ^^ ends), distinct arcs) end

  fun upTo count = List.tabulate (count, fn i => i + 1)
  fun listed count area = if area = EntireGraph then (needWhole (); upTo (count ())) else area
  fun joining ends =
    case Arcs ends of
      [] => raise CPN'Error ("there is no arc from node " ^ st_Node (#1 ends) ^ " to node " ^ st_Node (#2 ends))
    | arc :: _ => arc
in
  structure OGtoGraphviz = struct
    fun ExportNodes (path, nodes) = export (path, listed NoOfNodes nodes, [])
    fun ExportArcs (path, arcs) = export (path, [], listed NoOfArcs arcs)
    val ExportArcPath = ExportArcs
    fun ExportNodePath (path, nodes) = export (path, nodes, map joining (ListPair.zip (nodes, tl nodes)))
    fun ExportSuccessors (path, nodes) = export (path, [], ext_ms OutArcs (listed NoOfNodes nodes))
    fun ExportPredecessors (path, nodes) = export (path, [], ext_ms InArcs (listed NoOfNodes nodes))
    fun ExportStateSpace path = export (path, listed NoOfNodes EntireGraph, upTo (NoOfArcs ()))
    fun ExportSccGraph path =
      let
        val sccs = map ~ (upTo (SccNoOfNodes ()))
        fun describe scc = Int.toString scc ^ ": " ^ Int.toString (length (SccToNodes scc)) ^ " nodes"
      in graph (describe, (SccSourceNode, SccDestNode)) (path, sccs, ext_ms SccOutArcs sccs) end
  end

  structure OGSaveReport = struct
    (* In CPN Tools the booleans choose the sections. *)
    fun SaveReport (_ : bool, _ : bool, _ : bool, _ : bool, _ : bool, _ : bool, _ : bool, _ : bool, path) =
      let val report = standardReport modelName in writing (path, fn put => put report) end
  end
end
