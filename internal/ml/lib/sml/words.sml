(* What Word, Word8 and Word32 share. *)
fun notb w = xorb (w, fromInt ~1)
fun toString w = inBase 16 w
fun fromString text = StringCvt.scanString (scan StringCvt.HEX) text
val toLarge = toLargeWord and toLargeX = toLargeWordX and fromLarge = fromLargeWord
