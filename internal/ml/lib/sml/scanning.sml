(* Turns a function that parses the start of a string, and tells how much it took, into a scanner of numerals. *)
fun scanner parse next source =
  let
    fun inNumeral c = #"+" <= c andalso c <= #"~" andalso c <> #","
    fun gather (source, taken) =
      case next source of
        SOME (c, rest) =>
          if inNumeral c orelse c <= #" " andalso (case taken of [] => true | last :: _ => last <= #" ") then gather (rest, c :: taken)
          else taken
      | NONE => taken
    fun skip (0, source) = source
      | skip (n : int, source) = case next source of SOME (_, rest) => skip (n - 1, rest)
  in
    case parse (implode (rev (gather (source, [])))) of
      SOME (number, used) => SOME (number, skip (used, source))
    | NONE => NONE
  end
