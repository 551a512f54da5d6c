val stringToBytes : string -> Word8Vector.vector = Word8Vector.CPN'Bytes
fun bytesToString (Word8Vector.CPN'Bytes text) = text
