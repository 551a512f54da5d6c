exception Dequeue
local
  datatype 'a halves = Halves of 'a list * 'a list
in
  type 'a fifo = 'a halves
  val empty = Halves ([], [])
  fun contents (Halves (front, back)) = front ^^ rev back
  fun enqueue (Halves (front, back), x) = Halves (front, x :: back)
  fun next (Halves ([], [])) = NONE
    | next (Halves ([], back)) = next (Halves (rev back, []))
    | next (Halves (x :: front, back)) = SOME (x, Halves (front, back))
  fun dequeue q = case next q of SOME (x, rest) => (rest, x) | NONE => raise Dequeue
  fun isEmpty (Halves (front, back)) = List.null front andalso List.null back
  fun head q = #2 (dequeue q)
  fun peek q = Option.map (fn (x, _) => x) (next q)
  fun delete (q, unwanted) =
    let
      fun without [] = []
        | without (x :: xs) = if unwanted x then xs else x :: without xs
    in Halves (without (contents q), []) end
  fun length q = List.length (contents q)
  fun app f q = List.app f (contents q)
  fun map f q = Halves (List.map f (contents q), [])
  fun foldl f start q = List.foldl f start (contents q)
  fun foldr f start q = List.foldr f start (contents q)
end
