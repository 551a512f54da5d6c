datatype channel = CPN'Channel
exception BadAddr of string
local
  fun refuse name =
    unsupported ("CommsLayer." ^ name ^ " was called, but sockets are not supported")
in
  fun connect (_ : string * int) : channel = refuse "connect"
  fun accept (_ : string * int) : channel = refuse "accept"
  fun send (_ : channel * Word8Vector.vector) : unit = refuse "send"
  fun receive (_ : channel * int) : Word8Vector.vector = refuse "receive"
  fun receive' (_ : channel * int) : Word8Vector.vector = refuse "receive'"
  fun canreceive (_ : channel) : bool = refuse "canreceive"
  fun disconnect (_ : channel) : unit = refuse "disconnect"
end
