(* Chained hash tables. Their sizes and the order within a chain are SML/NJ's, so that items are listed as there. *)
local
  datatype ('k, 'v) table = Table of {
    hash : 'k -> word, same : 'k * 'k -> bool, missing : exn, chains : (word * 'k * 'v) list array ref, count : int ref
  }
  fun chainsOf (Table {chains, ...}) = !chains
  fun slot (chains, h) = Word.toInt (Word.andb (h, Word.fromInt (Array.length chains - 1)))
  fun push chains (entry as (h, _, _)) =
    let val at = slot (chains, h) in Array.update (chains, at, entry :: Array.sub (chains, at)) end
  fun counted chains = Array.foldl (fn (chain, n) => n + length chain) 0 chains
  (* The key's hash, its chain, and a test for its entry. *)
  fun locate (Table {hash, same, chains, ...}, key) =
    let val h = hash key
    in (h, Array.sub (!chains, slot (!chains, h)), fn (other, k, _) => other = h andalso same (key, k)) end
  fun store (t, h, chain) = Array.update (chainsOf t, slot (chainsOf t, h), chain)
  fun add (Table {chains, count, ...}, entry) = (
    push (!chains) entry;
    count := !count + 1;
    if !count < Array.length (!chains) then ()
    else
      let val larger = Array.array (2 * Array.length (!chains), [])
      in Array.app (List.app (push larger)) (!chains); chains := larger end)
in
  type ('k, 'v) hash_table = ('k, 'v) table
  fun mkTable (hash, same) (hint, missing) =
    let fun atLeast n = if n >= hint orelse n > Array.maxLen div 2 then n else atLeast (2 * n)
    in Table {hash = hash, same = same, missing = missing, chains = ref (Array.array (atLeast 32, [])), count = ref 0} end
  fun numItems (Table {count, ...}) = !count
  fun clear (Table {chains, count, ...}) = (Array.modify (fn _ => []) (!chains); count := 0)
  fun insert t (key, v) =
    let val (h, chain, isIt) = locate (t, key)
    in
      if List.exists isIt chain then store (t, h, List.map (fn e => if isIt e then (h, key, v) else e) chain)
      else add (t, (h, key, v))
    end
  fun find t key =
    let val (_, chain, isIt) = locate (t, key) in Option.map (fn (_, _, v) => v) (List.find isIt chain) end
  fun inDomain t key = isSome (find t key)
  fun lookup (t as Table {missing, ...}) key = case find t key of SOME v => v | NONE => raise missing
  fun remove (t as Table {count, ...}) key =
    let val v = lookup t key
        val (h, chain, isIt) = locate (t, key)
    in store (t, h, List.filter (not o isIt) chain); count := !count - 1; v end
  fun listItemsi t =
    Array.foldr (fn (chain, rest) => List.foldl (fn ((_, k, v), rest) => (k, v) :: rest) rest chain) [] (chainsOf t)
  fun listItems t = List.map (fn (_, v) => v) (listItemsi t)
  fun foldi f start t =
    Array.foldl (fn (chain, result) => List.foldl (fn ((_, k, v), result) => f (k, v, result)) result chain) start (chainsOf t)
  fun fold f = foldi (fn (_, v, result) => f (v, result))
  fun appi f = foldi (fn (k, v, ()) => f (k, v)) ()
  fun app f = appi (fn (_, v) => f v)
  fun mapi f (Table {hash, same, missing, chains, count}) =
    let fun chain i = List.map (fn (h, k, v) => (h, k, f (k, v))) (Array.sub (!chains, i))
        val mapped = Array.tabulate (Array.length (!chains), chain)
    in Table {hash = hash, same = same, missing = missing, chains = ref mapped, count = ref (!count)} end
  fun map f = mapi (fn (_, v) => f v)
  fun copy t = map (fn v => v) t
  fun modifyi f t = Array.modify (List.map (fn (h, k, v) => (h, k, f (k, v)))) (chainsOf t)
  fun modify f = modifyi (fn (_, v) => f v)
  fun filteri wanted (Table {chains, count, ...}) =
    (Array.modify (List.filter (fn (_, k, v) => wanted (k, v))) (!chains); count := counted (!chains))
  fun filter wanted = filteri (fn (_, v) => wanted v)
  fun bucketSizes t = List.map length (Array.toList (chainsOf t))
end
