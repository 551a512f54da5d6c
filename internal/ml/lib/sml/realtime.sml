(* Top-level names of a model with real time. *)
val name = "real"
val (fromInt, toString, fromString) = (real, Real.toString, Real.fromString)
val fromIntInf = Real.fromLargeInt
fun toReal (t : time) = t
