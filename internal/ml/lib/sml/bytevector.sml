(* What Word8Vector builds on. *)
type elem = Word8.word
datatype vector = CPN'Bytes of string
val maxLen = String.maxSize
fun length (CPN'Bytes text) = String.size text
fun sub (CPN'Bytes text, i) = Word8.fromInt (ord (String.sub (text, i)))
fun fromList bytes = CPN'Bytes (implode (List.map (chr o Word8.toInt) bytes))
fun tabulate (n, f) = CPN'Bytes (CharVector.tabulate (n, chr o Word8.toInt o f))
