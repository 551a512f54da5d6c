(* Comms/CPN. A model may name these functions, and fails only if it calls one. *)
type Connection = string
exception ElementMissingExn of string and DupConnNameExn of string
local
  fun refuse name =
    unsupported ("ConnManagementLayer." ^ name ^ " was called, but sockets are not supported")
in
  fun openConnection (_ : Connection * string * int) : unit = refuse "openConnection"
  fun acceptConnection (_ : Connection * int) : unit = refuse "acceptConnection"
  fun send (_ : Connection * 'a * ('a -> Word8Vector.vector)) : unit = refuse "send"
  fun canreceive (_ : Connection) : bool = refuse "canreceive"
  fun receive (_ : Connection * (Word8Vector.vector -> 'a)) : 'a = refuse "receive"
  fun closeConnection (_ : Connection) : unit = refuse "closeConnection"
end
