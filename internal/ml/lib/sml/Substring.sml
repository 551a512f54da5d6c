local
  datatype slice = Slice of string * int * int
  fun countWhile (keep, at, n) = let fun from i = if i < n andalso keep (at i) then from (i + 1) else i in from 0 end
in
  type substring = slice and char = char and string = string
  fun base (Slice parts) = parts
  fun string (Slice parts) = String.substring parts
  fun substring parts = (String.substring parts; Slice parts)
  fun full s = Slice (s, 0, String.size s)
  fun extract (s, start, n) = substring (s, start, getOpt (n, String.size s - start))
  fun size (Slice (_, _, n)) = n
  fun isEmpty part = size part = 0
  fun sub (part, i) = String.sub (string part, i)
  fun slice (part as Slice (s, start, _), i, n) = Slice (s, start + i, String.size (String.extract (string part, i, n)))
  fun splitAt (part, i) = (slice (part, 0, SOME i), slice (part, i, NONE))
  fun triml n part = slice (part, Int.min (n, size part), NONE)
  fun trimr n part = slice (part, 0, SOME (Int.max (size part - n, 0)))
  fun first part = if isEmpty part then NONE else SOME (sub (part, 0))
  fun getc part = Option.map (fn c => (c, triml 1 part)) (first part)
  fun concat parts = String.concat (map string parts)
  fun concatWith separator parts = String.concatWith separator (map string parts)
  fun explode part = String.explode (string part)
  fun isPrefix s part = String.isPrefix s (string part)
  fun isSuffix s part = String.isSuffix s (string part)
  fun isSubstring s part = String.isSubstring s (string part)
  fun compare (a, b) = String.compare (string a, string b)
  fun collate order (a, b) = String.collate order (string a, string b)
  fun translate f part = String.translate f (string part)
  fun splitl keep part = splitAt (part, countWhile (keep, fn i => sub (part, i), size part))
  fun splitr keep part = splitAt (part, size part - countWhile (keep, fn i => sub (part, size part - 1 - i), size part))
  fun takel keep part = #1 (splitl keep part)
  fun dropl keep part = #2 (splitl keep part)
  fun taker keep part = #2 (splitr keep part)
  fun dropr keep part = #1 (splitr keep part)
  fun position s part = splitAt (part, countWhile (not o isPrefix s, fn i => triml i part, size part))
  fun span (Slice (s, i, _), Slice (t, j, n)) = if s = t andalso i <= j + n then Slice (s, i, j + n - i) else raise Span
  fun fields isDelimiter part =
    let val (field, rest) = splitl (not o isDelimiter) part
    in field :: (if isEmpty rest then [] else fields isDelimiter (triml 1 rest)) end
  fun tokens isDelimiter part = filter (not o isEmpty) (fields isDelimiter part)
  fun app f part = List.app f (explode part)
  fun foldl f start part = List.foldl f start (explode part)
  fun foldr f start part = List.foldr f start (explode part)
end
