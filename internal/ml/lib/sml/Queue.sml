exception Dequeue = Fifo.Dequeue
type 'a queue = 'a Fifo.fifo ref
fun mkQueue () = ref Fifo.empty
fun clear q = q := Fifo.empty
fun enqueue (q, x) = q := Fifo.enqueue (!q, x)
fun next q = case Fifo.next (!q) of SOME (x, rest) => (q := rest; SOME x) | NONE => NONE
fun dequeue q = case next q of SOME x => x | NONE => raise Dequeue
fun delete (q, unwanted) = q := Fifo.delete (!q, unwanted)
fun isEmpty q = Fifo.isEmpty (!q)
fun head q = Fifo.head (!q)
fun peek q = Fifo.peek (!q)
fun length q = Fifo.length (!q)
fun contents q = Fifo.contents (!q)
fun app f q = Fifo.app f (!q)
fun map f q = ref (Fifo.map f (!q))
fun foldl f start q = Fifo.foldl f start (!q)
fun foldr f start q = Fifo.foldr f start (!q)
