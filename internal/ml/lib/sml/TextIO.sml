type vector = string and elem = char
fun inputAll stream = inputN (stream, String.size (unread stream))
val input = inputAll
fun closeIn stream = ignore (inputAll stream)
fun endOfStream stream = unread stream = ""
fun lookahead stream = if endOfStream stream then NONE else SOME (String.sub (unread stream, 0))
fun input1 stream = lookahead stream before ignore (inputN (stream, 1))
fun canInput (stream, n) = SOME (Int.min (n, String.size (unread stream)))
fun output1 (stream, c) = output (stream, str c)
fun outputSubstr (stream, part) = output (stream, Substring.string part)
fun scanStream scan stream =
  case scan Substring.getc (Substring.full (unread stream)) of
    SOME (x, rest) => (inputN (stream, String.size (unread stream) - Substring.size rest); SOME x)
  | NONE => NONE
