fun uniqueSort compare list = unique_sort (fn pair => compare pair = LESS) list
fun sorted greater list = not (ListPair.exists greater (list, if List.null list then [] else tl list))
(* As in SML/NJ 110.79, ties come out in reverse. *)
val sort = fn greater => sort (fn (a, b) => greater (b, a)) o rev
