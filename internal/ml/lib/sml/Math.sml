type real = real
(* This is not exact at powers of ten, and neither is SML/NJ's. *)
fun log10 x = ln x / ln 10.0
