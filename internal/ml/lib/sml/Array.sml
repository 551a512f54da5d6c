fun vector a = Vector.fromList (toList a)
fun modifyi f a = appi (fn (i, x) => update (a, i, f (i, x))) a
fun modify f a = modifyi (fn (_, x) => f x) a
fun copyVec {src, dst, di} =
  if di < 0 orelse di + Vector.length src > length dst then raise Subscript else Vector.appi (fn (i, x) => update (dst, di + i, x)) src
fun copy {src, dst, di} = copyVec {src = vector src, dst = dst, di = di}
