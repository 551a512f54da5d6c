(* What Array and Vector share. *)
fun foldli f start s =
  let fun from (i, result) = if i < length s then from (i + 1, f (i, sub (s, i), result)) else result in from (0, start) end
fun foldri f start s =
  let fun from (i, result) = if i >= 0 then from (i - 1, f (i, sub (s, i), result)) else result in from (length s - 1, start) end
fun findi wanted s =
  let fun from i = if i = length s then NONE else if wanted (i, sub (s, i)) then SOME (i, sub (s, i)) else from (i + 1) in from 0 end
fun foldl f start s = foldli (fn (_, x, result) => f (x, result)) start s
fun foldr f start s = foldri (fn (_, x, result) => f (x, result)) start s
fun appi f s = foldli (fn (i, x, ()) => f (i, x)) () s
fun app f s = appi (fn (_, x) => f x) s
fun find wanted s = case findi (fn (_, x) => wanted x) s of SOME (_, x) => SOME x | NONE => NONE
fun exists test s = isSome (find test s)
fun all test s = not (exists (not o test) s)
fun toList s = foldr op :: [] s
fun collate compare (a, b) = List.collate compare (toList a, toList b)
