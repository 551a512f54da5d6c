val (a_cmp, makelist, filter, flatten, sort, unique_sort) = (a_cmp, makelist, filter, flatten, sort, unique_sort)
