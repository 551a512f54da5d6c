exception UnequalLengths
local
  fun paired (x :: xs, y :: ys, done) = paired (xs, ys, (x, y) :: done) | paired (_, _, done) = rev done
  fun sameLength (xs, ys) = length xs = length ys
  fun even lists = if sameLength lists then lists else raise UnequalLengths
in
  fun zip (xs, ys) = paired (xs, ys, [])
  fun unzip pairs = (List.map (fn (x, _) => x) pairs, List.map (fn (_, y) => y) pairs)
  fun map f lists = List.map f (zip lists)
  fun app f lists = List.app f (zip lists)
  fun all test lists = List.all test (zip lists)
  fun exists test lists = List.exists test (zip lists)
  fun foldl f start lists = List.foldl (fn ((x, y), result) => f (x, y, result)) start (zip lists)
  fun foldr f start lists = List.foldr (fn ((x, y), result) => f (x, y, result)) start (zip lists)
  fun zipEq lists = zip (even lists)
  fun mapEq f lists = map f (even lists)
  fun appEq f lists = app f (even lists)
  fun foldlEq f start lists = foldl f start (even lists)
  fun foldrEq f start lists = foldr f start (even lists)
  fun allEq test lists = sameLength lists andalso all test lists
end
