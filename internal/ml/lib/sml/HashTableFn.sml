functor Make (K : HASH_KEY) = struct
  open HashTable
  structure Key = K
  type 'a hash_table = (K.hash_key, 'a) hash_table
  fun mkTable setup = HashTable.mkTable (K.hashVal, K.sameKey) setup
end
