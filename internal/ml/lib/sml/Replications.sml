datatype stop_crits = until_rep of int | conf_int_precision of int
val stop_crits : stop_crits list ref = ref []
(* As in CPN Tools, this has no effect, and neither has conf_int_precision. *)
fun stop_replications (_ : string) = ()
local
  type 'a hooks = (string * ('a -> unit)) list ref
  val finished = ref 0
  val atStart : unit hooks = ref []
  val beforeEach : unit hooks = ref []
  val afterEach : (string * string * string) hooks = ref []
  val atEnd : int hooks = ref []
  fun insert (hooks : 'a hooks) (hook as (name, _)) =
    if List.exists (fn (other, _) => other = name) (!hooks)
    then hooks := map (fn old => if #1 old = name then hook else old) (!hooks)
    else hooks := !hooks ^^ [hook]
  fun call (hooks : 'a hooks) argument = List.app (fn (_, hook) => hook argument) (!hooks)
  fun canEnd () =
    List.exists (fn until_rep n => n >= 0 | _ => false) (!stop_crits)
    orelse not (List.null (!atStart) andalso List.null (!beforeEach) andalso List.null (!afterEach))
  fun replicate () =
    let val outcome = (call beforeEach (); CPNSim.init_all (); CPNSim.run ())
    in finished := !finished + 1; call afterEach outcome end
in
  fun get_rep_num () = !finished
  fun insert_init_rep_fun hook = insert atStart hook
  fun insert_pre_rep_fun hook = insert beforeEach hook
  fun insert_post_rep_fun hook = insert afterEach hook
  fun insert_stop_fun hook = insert atEnd hook
  fun run () =
    (if canEnd () then () else raise CPN'Error "the replications would never end: stop_crits has no until_rep";
     beginSeries ();
     finished := 0;
     (call atStart ();
      while not (mem (!stop_crits) (until_rep (!finished))) do replicate ();
      call atEnd (!finished))
     handle failure => (endSeries (); raise failure);
     endSeries ())
  fun nreplications n =
    if n < 2 then raise CPN'Error ("there must be at least 2 replications, not " ^ Int.toString n)
    else (stop_crits := [until_rep n]; run ())
end
