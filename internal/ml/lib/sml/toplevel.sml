(* Multisets. *)
type 'a ms = 'a list
val empty = []
val size = length
val ext_col = map
val sort_ms = sort
val op >>== = op >>=
fun a <><> b = not (a == b)
val op != = op <><>
fun a <<= b = b >>= a
val op <<== = op <<=
fun a >> b = size a > size b andalso (a >>= b)
fun a << b = b >> a
fun conditions // ms = if mem conditions false then [] else ms
fun conditions % color = conditions // [color]
fun list_to_ms (list : 'a list) = list
val ms_to_list = list_to_ms
fun ext_ms f ms = flatten (map f ms)
fun legal_ms legal ms = not (predlist (not o legal) ms)
local
  fun separated _ [] = "" | separated joint (first :: rest) = concat (first :: ext_ms (fn s => [joint, s]) rest)
  fun divide (0, front, rest) = (front, rest) | divide (n, front, rest) = divide (n - 1, hd rest :: front, tl rest)
in
  fun split (n, rest, front) = let val (front, rest) = divide (n, front, rest) in (rest, rev front) end
  fun get_ran failure [] = raise failure
    | get_ran _ ms = let val (front, rest) = divide (discrete (0, size ms - 1), [], ms) in (hd rest, revAppend (front, tl rest)) end
  fun random ms = #1 (get_ran Empty ms)
  fun illegal_msg_ms objection ms = separated "\n" (filter (fn s => s <> "") (map objection ms))
  fun makelist show list = "[" ^ separated "," (map show list) ^ "]"
  fun gen_mkstr_ms _ _ [] = "empty"
    | gen_mkstr_ms plus (show, lt) ms =
      let
        fun count (x, (n, y) :: terms) = if lt (x, y) then (1, x) :: (n, y) :: terms else (n + 1, y) :: terms
          | count (x, []) = [(1, x)]
      in separated (plus ^ "\n") (map (fn (n, x) => IntInf.toString n ^ "`" ^ show x) (foldr count [] (sort lt ms))) end
end
fun mkstr_ms functions ms = gen_mkstr_ms "++" functions ms

(* Lists. *)
val fmap = ext_ms
fun union a b = a ^^ b
fun ins list x = list ^^ [x]
fun ins_new list x = if mem list x then list else ins list x
fun rmall x list = filter (fn y => y <> x) list
fun contains_all a b = a >>= b
fun contains a b = a >>= remdupl b
fun sort_int_list (list : int list) = sort op < list
fun pos x list = let fun from (i, y :: ys) = if x = y then i else from (i + 1, ys) in from (0, list) end

(* References. *)
fun inc r = r := !r + 1
fun dec r = r := !r - 1
fun r ::= x = r := x :: !r

(* Time. *)
type 'a tms = 'a timed list
val null = fromInt 0
val null_str = toString null
val start_time = SOME null
val mkstr = toString
fun maketime text = case fromString text of SOME t => t | NONE => raise CPN'Error ("maketime: not a time: " ^ text)
val add : time * time -> time = op +
val sub : time * time -> time = op -
val mult : time * time -> time = op *
val lt : time * time -> bool = op <
val leq : time * time -> bool = op <=
fun cmp times = a_cmp lt times
fun ready t = t <= time ()
fun col (color @ _) = color
fun colors @+ delay = colors @++ fromInt delay
fun delay (tokens, by) = map (fn color @ t => color @ (t + by)) tokens
fun tcf (color, tokens) = cf (color, ms tokens)
fun tlegal legal tokens = legal_ms legal (ms tokens)
fun tlt lt (a @ s, b @ t) = lt (a, b) orelse not (lt (b, a)) andalso s < t
fun sort_tms lt (tokens : 'a tms) = sort lt tokens
fun mkstr_tms (show, lt) tokens = gen_mkstr_ms "+++" (fn color @ t => show color ^ "@" ^ mkstr t, tlt lt) tokens
local
  fun takeNewest (color @ t, tokens) =
    let
      fun pass (token as c @ s, (best, others)) =
        if c <> color orelse s > t then (best, token :: others)
        else case best of
          NONE => (SOME s, others)
        | SOME b => if b < s then (SOME s, color @ b :: others) else (best, token :: others)
    in case foldl pass (NONE, []) tokens of (NONE, _) => raise Subtract | (_, others) => others end
in
  fun tsub (tokens, taken) = foldl takeNewest tokens taken
end
fun tleq (a, b) = (tsub (b, a); true) handle Subtract => false
exception RealToIntInfExn and IntInfToRealExn
fun RealToIntInf digits x =
  if digits < 0 then raise RealToIntInfExn
  else valOf (IntInf.fromString (implode (rmall #"." (explode (Real.fmt (StringCvt.FIX (SOME digits)) x)))))
fun IntInfToReal digits n =
  if digits < 0 then raise IntInfToRealExn
  else valOf (Real.fromString (IntInf.toString n ^ "E~" ^ IntInf.toString (IntInf.fromInt digits)))

(* Distributions. *)
exception Chisq and Student and Erlang and Rayleigh and Beta
fun problibrandom () = uniform (0.0, 1.0)
fun chisq n = if n >= 1 then gamma (0.5, real n / 2.0) else raise Chisq
fun student n = if n >= 1 then normal (0.0, real n / chisq n) else raise Student
fun erlang (n, rate) = if n >= 1 andalso rate > 0.0 then gamma (rate, real n) else raise Erlang
fun rayleigh sigma = if sigma >= 0.0 then sigma * weibull (1.4142135623730951, 2.0) else raise Rayleigh
fun beta (a, b) = let val x = gamma (1.0, a) in x / (x + gamma (1.0, b)) end handle Gamma => raise Beta
fun beta_pert (low, high, mode) =
  if low < mode andalso mode < high then
    let
      val mean = ((low + 4.0 * mode + high) / 6.0 - low) / (high - low)
      val weight = 36.0 * mean * (1.0 - mean) - 1.0
    in low + (high - low) * beta (mean * weight, (1.0 - mean) * weight) end
  else raise Beta

(* Comms/CPN. *)
open EncodeDecodeFunctions ConnManagementLayer
