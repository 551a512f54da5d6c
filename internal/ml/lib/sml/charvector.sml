(* What CharVector builds on. *)
type elem = char and vector = string
val maxLen = String.maxSize and length = String.size and sub = String.sub and fromList = implode
fun tabulate (n, f) = implode (Vector.toList (Vector.tabulate (n, f)))
