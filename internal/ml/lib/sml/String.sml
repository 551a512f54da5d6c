type string = string and char = char
fun extract (s, start, SOME n) = substring (s, start, n) | extract (s, start, NONE) = substring (s, start, size s - start)
fun translate f s = concat (List.map f (explode s))
fun concatWithMap separator f list = concatWith separator (List.map f list)
fun map f s = implode (List.map f (explode s))
fun tokens isDelimiter s = filter (fn field => field <> "") (fields isDelimiter s)
fun collate compare (a, b) = List.collate compare (explode a, explode b)
fun toString s = translate Char.toString s
fun toCString s = translate Char.toCString s
fun scan next source =
  let fun gather (taken, source) = case Char.scan next source of SOME (c, rest) => gather (c :: taken, rest) | NONE => (taken, source)
  in
    case (gather ([], source), next source) of
      (([], _), SOME _) => NONE
    | ((taken, rest), _) => SOME (implode (rev taken), rest)
  end
fun fromString s = StringCvt.scanString scan s
