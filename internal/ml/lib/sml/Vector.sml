fun mapi f v = tabulate (length v, fn i => f (i, sub (v, i)))
fun map f v = mapi (fn (_, x) => f x) v
fun update (v, at, x) = (sub (v, at); mapi (fn (i, old) => if i = at then x else old) v)
fun concat vectors = fromList (fmap toList vectors)
