(* SML/NJ's interface to generators with a state of their own. The numbers are not those that it gives. *)
local
  datatype generator = Generator of IntInf.int ref
  fun next bits (Generator state) =
    (state := IntInf.andb (!state * 6364136223846793005 + 1442695040888963407, 0xFFFFFFFFFFFFFFFF); IntInf.~>> (!state, 0w64 - bits))
in
  type rand = generator
  fun rand (a, b) = Generator (ref (IntInf.<< (IntInf.fromInt a, 0w31) + IntInf.fromInt b))
  fun randNat generator = IntInf.toInt (next 0w30 generator)
  fun randInt generator = IntInf.toInt (next 0w31 generator - 0x40000000)
  fun randReal generator = Real.fromLargeInt (next 0w53 generator) / 9007199254740992.0
  fun randRange (low, high) generator =
    if high < low then raise Fail "Random.randRange: hi < lo"
    else floor (real low + randReal generator * (real high - real low + 1.0))
end
