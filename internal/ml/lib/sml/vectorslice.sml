(* What the slices of vectors add. *)
fun mapi f s = Vector.tabulate (length s, fn i => f (i, sub (s, i)))
fun map f s = mapi (fn (_, x) => f x) s
fun concat slices = Vector.concat (List.map vector slices)
