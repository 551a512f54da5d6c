(* Ordered maps, as AVL trees. *)
functor Make (K : ORD_KEY) = struct
  structure Key = K
  local
    datatype 'a tree = Leaf | Node of int * 'a tree * (K.ord_key * 'a) * 'a tree
    fun height Leaf = 0 | height (Node (h, _, _, _)) = h
    fun node (l, e, r) = Node (1 + Int.max (height l, height r), l, e, r)
    fun liftLeft (Node (_, a, x, b), y, c) = node (a, x, node (b, y, c)) | liftLeft parts = node parts
    fun liftRight (a, x, Node (_, b, y, c)) = node (node (a, x, b), y, c) | liftRight parts = node parts
    fun leanLeft (t as Node (_, a, x, b)) = if height b > height a then liftRight (a, x, b) else t | leanLeft t = t
    fun leanRight (t as Node (_, a, x, b)) = if height a > height b then liftLeft (a, x, b) else t | leanRight t = t
    fun balanced (l, e, r) =
      if height l > height r + 1 then liftLeft (leanLeft l, e, r)
      else if height r > height l + 1 then liftRight (l, e, leanRight r)
      else node (l, e, r)
    fun cutFirst Leaf = NONE
      | cutFirst (Node (_, l, e, r)) = case cutFirst l of SOME (first, l) => SOME (first, balanced (l, e, r)) | NONE => SOME (e, r)
  in
    type 'a map = 'a tree
    val empty = Leaf
    fun isEmpty m = height m = 0
    fun insert (Leaf, k, v) = node (Leaf, (k, v), Leaf)
      | insert (Node (h, l, e as (key, _), r), k, v) =
        case K.compare (k, key) of
          LESS => balanced (insert (l, k, v), e, r)
        | EQUAL => Node (h, l, (k, v), r)
        | GREATER => balanced (l, e, insert (r, k, v))
    fun find (Leaf, _) = NONE
      | find (Node (_, l, (key, v), r), k) = case K.compare (k, key) of LESS => find (l, k) | EQUAL => SOME v | GREATER => find (r, k)
    fun remove (Leaf, _) = raise LibBase.NotFound
      | remove (Node (_, l, e as (key, v), r), k) =
        case K.compare (k, key) of
          LESS => let val (l, v) = remove (l, k) in (balanced (l, e, r), v) end
        | EQUAL => (case cutFirst r of SOME (next, r) => balanced (l, next, r) | NONE => l, v)
        | GREATER => let val (r, v) = remove (r, k) in (balanced (l, e, r), v) end
    fun firsti m = Option.map (fn (e, _) => e) (cutFirst m)
    fun foldli _ start Leaf = start | foldli f start (Node (_, l, (k, v), r)) = foldli f (f (k, v, foldli f start l)) r
    fun foldri _ start Leaf = start | foldri f start (Node (_, l, (k, v), r)) = foldri f (f (k, v, foldri f start r)) l
  end
  fun singleton (k, v) = insert (empty, k, v)
  fun insert' ((k, v), m) = insert (m, k, v)
  fun insertWithi join (m, k, v) = insert (m, k, case find (m, k) of SOME old => join (k, old, v) | NONE => v)
  fun insertWith join = insertWithi (fn (_, old, v) => join (old, v))
  fun lookup at = case find at of SOME v => v | NONE => raise LibBase.NotFound
  fun inDomain at = isSome (find at)
  fun first m = Option.map (fn (_, v) => v) (firsti m)
  fun foldl f = foldli (fn (_, v, result) => f (v, result))
  fun foldr f = foldri (fn (_, v, result) => f (v, result))
  fun numItems m = foldl (fn (_, n) => n + 1) 0 m
  fun listItems m = foldr op :: [] m
  fun listItemsi m = foldri (fn (k, v, rest) => (k, v) :: rest) [] m
  fun listKeys m = foldri (fn (k, _, rest) => k :: rest) [] m
  fun appi f m = List.app f (listItemsi m)
  fun app f m = List.app f (listItems m)
  fun mapPartiali f m = foldli (fn (k, v, kept) => case f (k, v) of SOME w => insert (kept, k, w) | NONE => kept) empty m
  fun mapPartial f = mapPartiali (fn (_, v) => f v)
  fun mapi f = mapPartiali (SOME o f)
  fun map f = mapPartial (SOME o f)
  fun filteri wanted = mapPartiali (fn (k, v) => if wanted (k, v) then SOME v else NONE)
  fun filter wanted = filteri (fn (_, v) => wanted v)
  fun existsi test m = List.exists test (listItemsi m)
  fun exists test m = List.exists test (listItems m)
  fun alli test m = List.all test (listItemsi m)
  fun all test m = List.all test (listItems m)
  fun unionWithi join (a, b) = foldli (fn (k, v, m) => insertWithi join (m, k, v)) a b
  fun unionWith join = unionWithi (fn (_, v, w) => join (v, w))
  fun intersectWithi join (a, b) = mapPartiali (fn (k, v) => Option.map (fn w => join (k, v, w)) (find (b, k))) a
  fun intersectWith join = intersectWithi (fn (_, v, w) => join (v, w))
  fun mergeWithi join (a, b) =
    mapPartiali (fn (k, ()) => join (k, find (a, k), find (b, k))) (unionWith ignore (map ignore a, map ignore b))
  fun mergeWith join = mergeWithi (fn (_, v, w) => join (v, w))
  fun collate compare (a, b) =
    List.collate (fn ((j, v), (k, w)) => case K.compare (j, k) of EQUAL => compare (v, w) | other => other) (listItemsi a, listItemsi b)
end
