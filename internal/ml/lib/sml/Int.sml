val (precision, minInt, maxInt) = (SOME 31, SOME ~1073741824, SOME 1073741823)
fun toInt (n : int) = n
val fromInt = toInt
