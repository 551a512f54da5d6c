datatype option = datatype option
exception Option = Option
val (getOpt, isSome, valOf) = (getOpt, isSome, valOf)
fun filter keep x = if keep x then SOME x else NONE
fun join (SOME inner) = inner | join NONE = NONE
fun app f (SOME x) = f x | app _ NONE = ()
fun mapPartial f (SOME x) = f x | mapPartial _ NONE = NONE
fun map f x = mapPartial (SOME o f) x
fun compose (f, g) x = map f (g x)
fun composePartial (f, g) x = mapPartial f (g x)
