val stringEncode = Byte.stringToBytes
val stringDecode = Byte.bytesToString
val integerEncode = stringEncode o Int.toString
fun integerDecode bytes =
  case Int.fromString (stringDecode bytes) of
    SOME n => n
  | NONE => raise MessagingLayer.InvalidDataExn "the bytes are no integer"
