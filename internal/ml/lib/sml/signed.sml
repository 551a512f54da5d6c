(* What Int and IntInf share. *)
fun sign (n : number) : int = if n < 0 then ~1 else if n > 0 then 1 else 0
fun sameSign (a, b) = sign a = sign b
fun toString n = inBase 10 n
fun fromString text = case prefix 10 text of SOME (n, _) => SOME (fromLarge n) | NONE => NONE
