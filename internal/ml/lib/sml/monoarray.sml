(* What CharArray and Word8Array build on. Vector is the structure of their vectors. *)
type elem = Vector.elem and vector = Vector.vector
type array = elem Array.array
val maxLen = Array.maxLen
val array : int * elem -> array = Array.array
val fromList : elem list -> array = Array.fromList
val tabulate : int * (int -> elem) -> array = Array.tabulate
val length : array -> int = Array.length
val sub : array * int -> elem = Array.sub
val update : array * int * elem -> unit = Array.update
