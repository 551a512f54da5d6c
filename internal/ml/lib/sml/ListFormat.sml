fun fmt {init, sep, final, fmt} list = init ^ String.concatWith sep (map fmt list) ^ final
val listToString = makelist
