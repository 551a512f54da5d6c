val stringToBytes : string -> Word8Vector.vector = Word8Vector.CPN'Bytes
fun bytesToString (Word8Vector.CPN'Bytes text) = text
fun byteToChar byte = chr (Word8.toInt byte)
fun charToByte c = Word8.fromInt (ord c)
fun unpackStringVec bytes = bytesToString (Word8VectorSlice.vector bytes)
fun unpackString bytes = bytesToString (Word8ArraySlice.vector bytes)
fun packString (bytes, i, part) = Word8Array.copyVec {src = stringToBytes (Substring.string part), dst = bytes, di = i}
