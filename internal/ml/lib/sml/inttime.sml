(* Top-level names of a model with integer time. *)
val name = "intinf"
val (fromInt, toString, fromString) = (IntInf.fromInt, IntInf.toString, IntInf.fromString)
fun fromIntInf (n : time) = n
fun toReal t = Real.fromLargeInt t
