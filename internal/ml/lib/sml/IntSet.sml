local structure Made = RedBlackSetFn (struct type ord_key = int val compare = Int.compare end) in open Made end
