(* What Int, IntInf and Word share. *)
fun min (a : number, b) = if a < b then a else b
fun max (a : number, b) = if a > b then a else b
local
  fun base StringCvt.BIN = 2 | base StringCvt.OCT = 8 | base StringCvt.DEC = 10 | base StringCvt.HEX = 16
  fun parse radix text = case prefix (base radix) text of SOME (n, used) => SOME (fromLarge n, used) | NONE => NONE
in
  fun fmt radix n = inBase (base radix) n
  fun scan radix next source = scanner (parse radix) next source
end
