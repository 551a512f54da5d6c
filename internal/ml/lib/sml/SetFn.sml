functor Make (K : ORD_KEY) = struct
  structure Key = K
  structure Map = RedBlackMapFn (K)
  type item = K.ord_key
  type set = unit Map.map
  val empty : set = Map.empty
  fun add (s, x) = Map.insert (s, x, ())
  fun add' (x, s) = add (s, x)
  fun addList (s, xs) = foldl add' s xs
  fun fromList xs = addList (empty, xs)
  fun singleton x = add (empty, x)
  fun delete (s : set, x) = #1 (Map.remove (s, x))
  fun member (s : set, x) = Map.inDomain (s, x)
  fun subtract (s, x) = if member (s, x) then delete (s, x) else s
  fun subtract' (x, s) = subtract (s, x)
  fun subtractList (s, xs) = foldl subtract' s xs
  fun isEmpty (s : set) = Map.isEmpty s
  fun numItems (s : set) = Map.numItems s
  fun listItems (s : set) = Map.listKeys s
  fun compare (a, b) = List.collate K.compare (listItems a, listItems b)
  fun equal sets = compare sets = EQUAL
  fun filter wanted (s : set) = Map.filteri (fn (x, _) => wanted x) s
  fun partition wanted s = (filter wanted s, filter (not o wanted) s)
  fun union (a, b) = addList (a, listItems b)
  fun intersection (a, b) = filter (fn x => member (b, x)) a
  fun difference (a, b) = subtractList (a, listItems b)
  fun isSubset sets = isEmpty (difference sets)
  fun map f s = fromList (List.map f (listItems s))
  fun app f s = List.app f (listItems s)
  fun foldl f start s = List.foldl f start (listItems s)
  fun foldr f start s = List.foldr f start (listItems s)
  fun exists test s = List.exists test (listItems s)
  fun all test s = List.all test (listItems s)
  fun find test s = List.find test (listItems s)
end
