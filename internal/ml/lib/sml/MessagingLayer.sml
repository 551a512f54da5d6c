type channel = CommsLayer.channel
exception InvalidDataExn of string
local
  fun refuse name =
    unsupported ("MessagingLayer." ^ name ^ " was called, but sockets are not supported")
in
  fun send (_ : channel * Word8Vector.vector) : unit = refuse "send"
  fun receive (_ : channel) : Word8Vector.vector = refuse "receive"
end
