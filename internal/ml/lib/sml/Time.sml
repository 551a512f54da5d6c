exception Time
local
  datatype span = Microseconds of large
  fun inUnits size (Microseconds n) = IntInf.quot (n, size)
  fun lift operation (Microseconds a, Microseconds b) = operation (a, b)
in
  type time = span
  val zeroTime = Microseconds 0
  fun now () = Microseconds (microsecondsNow ())
  fun fromSeconds n = Microseconds (n * 1000000)
  fun fromMilliseconds n = Microseconds (n * 1000)
  val fromMicroseconds = Microseconds
  fun fromNanoseconds n = Microseconds (IntInf.quot (n, 1000))
  val (toSeconds, toMilliseconds, toMicroseconds) = (inUnits 1000000, inUnits 1000, inUnits 1)
  fun toNanoseconds t = 1000 * toMicroseconds t
  fun fromReal x = Microseconds (Real.toLargeInt IEEEReal.TO_ZERO (x * 1E6)) handle _ => raise Time
  fun toReal (Microseconds n) = Real.fromLargeInt n / 1E6
  fun fmt digits t = Real.fmt (StringCvt.FIX (SOME digits)) (toReal t)
  val toString = fmt 3
  fun fromString text = Option.map fromReal (Real.fromString text)
  val compare = lift IntInf.compare
  val (op +, op -) = (Microseconds o lift IntInf.+, Microseconds o lift IntInf.-)
  val (op <, op <=, op >, op >=) = (lift IntInf.<, lift IntInf.<=, lift IntInf.>, lift IntInf.>=)
end
