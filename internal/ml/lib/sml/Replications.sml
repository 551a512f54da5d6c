(* A model runs once, and cannot start further runs of itself. *)
fun get_rep_num () = 1
fun run () : unit = raise CPN'Error "replications are not supported; simulate with several seeds instead"
fun nreplications (_ : int) = run ()
