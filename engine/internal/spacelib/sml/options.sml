(* Types, options, and the texts for nodes, arcs and instances. *)
type Node = int and Arc = int and Scc = int and Inst = int
val InitNode = 1
val InitScc = ~1
val EntireGraph = [0]
val NoLimit = 0
val ogpath = ""
exception NoPathExists
(* Nothing raises it, since the components are found when they are needed. *)
exception SccGraphNotCalculated

fun OccurrenceTime arc = CreationTime (DestNode arc)
fun StripTime (tokens : 'a tms) : 'a ms = map col tokens

local
  val limits = ref (0, 0, 0)
  val stop : (Node -> bool) option ref = ref NONE
  val expand : (Node -> bool) option ref = ref NONE
  fun instanceText (page, name, number) = page ^ "'" ^ name ^ " " ^ number
  fun labelled (label, text) = label ^ ": " ^ text
  val nodeText = ref (fn number : string => number)
  val arcText = ref (fn (arc, source, destination) => arc ^ ":" ^ source ^ "->" ^ destination)
  val placeText = ref instanceText
  val transitionText = ref instanceText
  val bindingText = ref labelled
  val markText = ref labelled
  val describeNode : (Node -> string) option ref = ref NONE
  val describeArc : (Arc -> string) option ref = ref NONE
  fun clock t = if timedNet then " @ " ^ mkstr t else ""
in
  structure OGSet = struct
    fun StopOptions {Nodes, Arcs, Secs, Predicate} = (limits := (Nodes, Arcs, Secs); stop := SOME Predicate)
    fun BranchingOptions {TransInsts = 0, Bindings = 0, Predicate} = expand := SOME Predicate
      | BranchingOptions _ = raise CPN'Error "OGSet.BranchingOptions supports only NoLimit for TransInsts and Bindings"
    (* CPN Tools calls the action every so many seconds, to show progress. *)
    fun InspectionOptions {Frequency : int, Action : unit -> unit} = ()
    fun NodeDescriptorOptions describe = describeNode := SOME describe
    fun ArcDescriptorOptions describe = describeArc := SOME describe
    fun StringRepOptions'Node show = nodeText := show
    fun StringRepOptions'Arc show = arcText := show
    fun StringRepOptions'PI show = placeText := show
    fun StringRepOptions'TI show = transitionText := show
    fun StringRepOptions'BE show = bindingText := show
    fun StringRepOptions'Mark show = markText := show
  end

  fun CalculateOccGraph () = let val (nodes, arcs, secs) = !limits in calculate (nodes, arcs, secs, !stop, !expand) end

  val mkst_Node = Int.toString
  val mkst_Arc = Int.toString
  fun mkst_PI place = "PI." ^ instanceText (placeParts place)
  fun mkst_TI transition = "TI." ^ instanceText (transitionParts transition)
  fun mkst_BE element =
    let val (page, name, number) = transitionParts (BEToTI element)
    in concat ["Bind.", page, "'", name, " (", number, ",", variablesText element, ")"] end

  fun st_Node n = !nodeText (mkst_Node n)
  fun st_Arc arc = !arcText (mkst_Arc arc, st_Node (SourceNode arc), st_Node (DestNode arc))
  fun st_PI place = !placeText (placeParts place)
  fun st_TI transition = !transitionText (transitionParts transition)
  fun st_BE element = !bindingText (st_TI (BEToTI element), variablesText element)

  local
    fun showMark place n = !markText (st_PI place, markingText (place, n))
    val () = setShowMark showMark
  in
    fun NodeDescriptor n =
      case !describeNode of
        SOME describe => describe n
      | NONE => concat (st_Node n :: clock (CreationTime n) :: ":\n" :: map (fn p => showMark p n ^ "\n") PI.All)
  end
  fun ArcDescriptor arc =
    case !describeArc of
      SOME describe => describe arc
    | NONE => st_Arc arc ^ clock (OccurrenceTime arc) ^ " " ^ st_BE (ArcToBE arc)
end
