datatype bool = datatype bool
val not = not
fun toString true = "true" | toString false = "false"
fun scan next source =
  let
    fun spelt ([], source) = SOME source
      | spelt (c :: cs, source) = case next source of SOME (d, rest) => if c = d then spelt (cs, rest) else NONE | NONE => NONE
    fun try b = Option.map (fn rest => (b, rest)) (spelt (explode (toString b), StringCvt.skipWS next source))
  in case try true of NONE => try false | found => found end
fun fromString s = StringCvt.scanString scan s
