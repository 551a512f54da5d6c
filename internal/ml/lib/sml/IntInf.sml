val (precision : int option, minInt : large option, maxInt : large option) = (NONE, NONE, NONE)
type int = large
fun quot operands = #1 (quotRem operands)
fun rem operands = #2 (quotRem operands)
fun notb n = ~1 - n
