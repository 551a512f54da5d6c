(* The top-level names that the structures build on. *)
exception Option and Span
fun (f o g) x = f (g x)
fun a before () = a
fun ignore _ = ()
fun isSome (SOME _) = true | isSome NONE = false
fun valOf (SOME x) = x | valOf NONE = raise Option
fun getOpt (SOME x, _) = x | getOpt (NONE, default) = default
fun app f [] = () | app f (x :: xs) = (f x : unit; app f xs)
fun a_cmp lt (a, b) = if lt (a, b) then LESS else if lt (b, a) then GREATER else EQUAL
signature ORD_KEY = sig type ord_key val compare : ord_key * ord_key -> order end
signature HASH_KEY = sig type hash_key val hashVal : hash_key -> word val sameKey : hash_key * hash_key -> bool end
