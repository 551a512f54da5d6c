type real = real
structure Math = Math
val (radix, precision) = (2, 53)
val (maxFinite, minPos, minNormalPos) = (1.7976931348623157E308, 4.9E~324, 2.2250738585072014E~308)
val (posInf, negInf) = (1.0 / 0.0, ~1.0 / 0.0)
val fromInt = real
fun toLarge (x : real) = x
fun fromLarge (_ : IEEEReal.rounding_mode) (x : real) = x
fun a == b = a <= b andalso b <= a
fun a != b = not (a == b)
fun unordered (a, b) = isNan a orelse isNan b
fun ?= (a, b) = unordered (a, b) orelse (a == b)
fun *+ (a, b, c) = a * b + c
fun *- (a, b, c) = a * b - c
fun isFinite x = abs x < posInf
fun isNormal x = isFinite x andalso abs x >= minNormalPos
fun min (a, b) = if a < b orelse isNan b then a else b
fun max (a, b) = if a > b orelse isNan b then a else b
fun sign x = if isNan x then raise Domain else if x < 0.0 then ~1 else if x > 0.0 then 1 else 0
fun sameSign (a, b) = signBit a = signBit b
fun compare (a, b) = if unordered (a, b) then raise IEEEReal.Unordered else a_cmp op < (a, b)
fun checkFloat x = if isNan x then raise Div else if isFinite x then x else raise Overflow
fun realMod x = if isFinite x orelse isNan x then x - realTrunc x else copySign (0.0, x)
fun split x = {whole = realTrunc x, frac = realMod x}
fun fmt (StringCvt.FIX digits) x = fixed (getOpt (digits, 6)) x
  | fmt (StringCvt.SCI digits) x = scientific (getOpt (digits, 6)) x
  | fmt (StringCvt.GEN digits) x = general (getOpt (digits, 12)) x
  | fmt StringCvt.EXACT x = general 17 x
fun scan next source = scanner prefix next source
fun fromString text = case prefix text of SOME (x, _) => SOME x | NONE => NONE
local
  open IEEEReal
  fun rounded TO_NEAREST = realRound | rounded TO_NEGINF = realFloor | rounded TO_POSINF = realCeil | rounded TO_ZERO = realTrunc
in
  fun toInt mode x = trunc (rounded mode x)
  fun toLargeInt mode x = whole (rounded mode x)
  fun compareReal (a, b) = if a < b then LESS else if a > b then GREATER else if a == b then EQUAL else UNORDERED
  fun class x =
    if isNan x then NAN else if not (isFinite x) then INF else if x == 0.0 then ZERO else if isNormal x then NORMAL else SUBNORMAL
end
