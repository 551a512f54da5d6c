val (mem, remdupl, rm, rmall, pos, contains, contains_all) = (mem, remdupl, rm, rmall, pos, contains, contains_all)
val (intersect, union, listsub, ins, ins_new) = (intersect, union, listsub, ins, ins_new)
val (fmap, predlist, split, sort_int_list) = (fmap, predlist, split, sort_int_list)
