(* What all slices share. Whole is the structure of what they are cut from, and Vector that of their vectors. *)
fun base s = parts s
fun length s = let val (_, _, n) = base s in n end
local
  fun extent (size, i, NONE) = if i < 0 orelse i > size then raise Subscript else size - i
    | extent (size, i, SOME n) = if n < 0 orelse n > extent (size, i, NONE) then raise Subscript else n
in
  fun slice (whole, i, n) = Part (whole, i, extent (Whole.length whole, i, n))
  fun subslice (s, i, n) =
    let val (whole, start, size) = base s
        val n = extent (size, i, n)
    in Part (whole, start + i, n) end
end
fun full whole = slice (whole, 0, NONE)
fun sub (s, i) =
  let val (whole, start, size) = base s
  in if i < 0 orelse i >= size then raise Subscript else Whole.sub (whole, start + i) end
fun isEmpty s = length s = 0
fun getItem s = if isEmpty s then NONE else SOME (sub (s, 0), subslice (s, 1, NONE))
fun vector s = Vector.tabulate (length s, fn i => sub (s, i))
