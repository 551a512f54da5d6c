type time = time
datatype timed = datatype timed
val (name, null, null_str, start_time, mkstr, toString, maketime, fromString) = (name, null, null_str, start_time, mkstr, toString, maketime, fromString)
val (fromInt, fromIntInf, toReal, add, sub, mult, lt, leq, cmp) = (fromInt, fromIntInf, toReal, add, sub, mult, lt, leq, cmp)
val col = col
val ready = ready
val time = time
val model_time = model_time
