type char = char and string = string
val (minChar, maxChar, maxOrd) = (#"\000", #"\255", 255)
fun succ c = chr (ord c + 1)
fun pred c = chr (ord c - 1)
fun contains s c = mem (explode s) (c : char)
fun notContains s c = not (contains s c)
fun isAscii c = c < #"\128"
fun isUpper c = #"A" <= c andalso c <= #"Z"
fun isLower c = #"a" <= c andalso c <= #"z"
fun isDigit c = #"0" <= c andalso c <= #"9"
fun isAlpha c = isUpper c orelse isLower c
fun isAlphaNum c = isAlpha c orelse isDigit c
fun isHexDigit c = isDigit c orelse #"a" <= c andalso c <= #"f" orelse #"A" <= c andalso c <= #"F"
fun isSpace c = c = #" " orelse #"\t" <= c andalso c <= #"\r"
fun isPrint c = #" " <= c andalso c <= #"~"
fun isGraph c = isPrint c andalso c <> #" "
fun isPunct c = isGraph c andalso not (isAlphaNum c)
fun isCntrl c = isAscii c andalso not (isPrint c)
fun toLower c = if isUpper c then chr (ord c + 32) else c
fun toUpper c = if isLower c then chr (ord c - 32) else c
fun toCString c =
  if contains "?'" c then "\\" ^ str c else if isPrint c orelse #"\a" <= c andalso c <= #"\r" then toString c else octal c
fun scan next source =
  let
    fun code (0, n, _, _, source) = (SOME (chr n, source) handle Chr => NONE)
      | code (left, n, base, isFigure, source) =
        case next source of
          SOME (c, rest) =>
            if isFigure c then code (left - 1, n * base + pos (toLower c) (explode "0123456789abcdef"), base, isFigure, rest) else NONE
        | NONE => NONE
    fun escape source =
      case next source of
        SOME (#"u", rest) => code (4, 0, 16, isHexDigit, rest)
      | SOME (#"^", rest) =>
          (case next rest of SOME (c, rest) => if #"@" <= c andalso c <= #"_" then SOME (chr (ord c - 64), rest) else NONE | NONE => NONE)
      | SOME (c, rest) =>
          if contains "abtnvfr" c then SOME (chr (7 + pos c (explode "abtnvfr")), rest)
          else if contains "\\\"" c then SOME (c, rest)
          else if isSpace c then (case next (StringCvt.skipWS next rest) of SOME (#"\\", rest) => scan next rest | _ => NONE)
          else code (3, 0, 10, isDigit, source)
      | NONE => NONE
  in
    case next source of
      SOME (#"\\", rest) => escape rest
    | SOME (c, rest) => if isPrint c andalso c <> #"\"" then SOME (c, rest) else NONE
    | NONE => NONE
  end
fun fromString s = StringCvt.scanString scan s
