type 'a ms = 'a ms
val (empty, op `, op ++, op --, op ** , op //, op %) = (empty, op `, op ++, op --, op ** , op //, op %)
val (op ==, op <><>, op !=, op <<, op <<=, op >>, op >>=) = (op ==, op <><>, op !=, op <<, op <<=, op >>, op >>=)
val (size, cf, ms_to_col, filter, ext_col, ext_ms) = (size, cf, ms_to_col, filter, ext_col, ext_ms)
val (sort_ms, legal_ms, illegal_msg_ms, mkstr_ms, gen_mkstr_ms) = (sort_ms, legal_ms, illegal_msg_ms, mkstr_ms, gen_mkstr_ms)
val (random, get_ran) = (random, get_ran)
