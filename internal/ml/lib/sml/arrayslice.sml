(* What the slices of arrays add. Slice is the structure of the slices of their vectors. *)
fun update (s, i, x) = let val (whole, start, _) = base s in sub (s, i); Whole.update (whole, start + i, x) end
fun modifyi f s = appi (fn (i, x) => update (s, i, f (i, x))) s
fun modify f s = modifyi (fn (_, x) => f x) s
fun copy {src, dst, di} = Whole.copyVec {src = vector src, dst = dst, di = di}
fun copyVec {src, dst, di} = Whole.copyVec {src = Slice.vector src, dst = dst, di = di}
