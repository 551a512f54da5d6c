datatype radix = BIN | OCT | DEC | HEX
datatype realfmt = SCI of int option | FIX of int option | GEN of int option | EXACT
type ('a, 'b) reader = 'b -> ('a * 'b) option
type cs = char list
local
  fun padding c width s = implode ((width - length (explode s)) ` c)
in
  fun padLeft c width s = padding c width s ^ s
  fun padRight c width s = s ^ padding c width s
end
fun splitl keep (next : (char, 'a) reader) source =
  let
    fun gather (taken, source) =
      case next source of
        SOME (c, rest) => if keep c then gather (c :: taken, rest) else (implode (rev taken), source)
      | NONE => (implode (rev taken), source)
  in gather ([], source) end
fun takel keep next source = #1 (splitl keep next source)
fun dropl keep next source = #2 (splitl keep next source)
fun skipWS next source = dropl (fn c => c = #" " orelse #"\t" <= c andalso c <= #"\r") next source
fun scanString (scan : (char, cs) reader -> ('a, cs) reader) s =
  case scan (fn [] => NONE | c :: rest => SOME (c, rest)) (explode s) of SOME (x, _) => SOME x | NONE => NONE
