fun hashString text = CharVector.foldl (fn (c, h) => 0w33 * h + 0w720 + Word.fromInt (ord c)) 0w0 text
fun hashSubstring part = hashString (Substring.string part)
