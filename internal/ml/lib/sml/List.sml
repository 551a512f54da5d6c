datatype list = datatype list
val concat = flatten
val exists = predlist
fun last [] = raise Empty | last [x] = x | last (_ :: xs) = last xs
fun getItem [] = NONE | getItem (x :: xs) = SOME (x, xs)
fun find _ [] = NONE | find wanted (x :: xs) = if wanted x then SOME x else find wanted xs
fun mapPartial f list = rev (foldl (fn (x, kept) => case f x of SOME y => y :: kept | NONE => kept) [] list)
fun partition test list =
  let val (yes, no) = foldl (fn (x, (yes, no)) => if test x then (x :: yes, no) else (yes, x :: no)) ([], []) list
  in (rev yes, rev no) end
fun collate _ ([], []) = EQUAL
  | collate _ ([], _) = LESS
  | collate _ (_, []) = GREATER
  | collate compare (x :: xs, y :: ys) = case compare (x, y) of EQUAL => collate compare (xs, ys) | unequal => unequal
fun foldli f start list = #2 (foldl (fn (x, (i, result)) => (i + 1, f (i, x, result))) (0, start) list)
fun revMap f list = foldl (fn (x, done) => f x :: done) [] list
fun mapi f list = rev (foldli (fn (i, x, done) => f (i, x) :: done) [] list)
fun appi f list = foldli (fn (i, x, ()) => f (i, x)) () list
fun foldri f start list = foldr (fn ((i, x), result) => f (i, x, result)) start (mapi (fn pair => pair) list)
fun concatMap f list = flatten (map f list)
fun splitAt (list, n) = (take (list, n), drop (list, n))
fun update (list, i, x) = (nth (list, i); take (list, i) ^^ x :: drop (list, i + 1))
val sub = nth
