datatype value = vINT of int | vSTRING of string | vBOOL of bool | vLIST of value list
local
  fun refuse name =
    unsupported ("JavaExecute." ^ name ^ " was called, but Java extensions are not supported")
in
  fun execute (_ : string) (_ : value list) : unit = refuse "execute"
  fun executeString (_ : string) (_ : value list) : string = refuse "executeString"
  fun executeInt (_ : string) (_ : value list) : int = refuse "executeInt"
  fun executeBool (_ : string) (_ : value list) : bool = refuse "executeBool"
end
