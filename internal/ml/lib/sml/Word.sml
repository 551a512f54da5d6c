val wordSize = 31
fun notb w = xorb (w, 0wx7FFFFFFF)
fun toLargeIntX w = Int.toLarge (toIntX w)
fun toString w = inBase 16 w
fun fromString text = StringCvt.scanString (scan StringCvt.HEX) text
