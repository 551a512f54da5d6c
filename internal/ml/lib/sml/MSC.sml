(* The extension that draws message sequence charts. *)
local
  fun refuse name =
    unsupported ("MSC." ^ name ^ " was called, but Java extensions are not supported")
in
  fun createMSC (_ : string) : string = refuse "createMSC"
  fun createStyle (_ : string * string * string) : string = refuse "createStyle"
  fun addProcess (_ : string * string) : unit = refuse "addProcess"
  fun addProcessStyle (_ : string * string * string) : unit = refuse "addProcessStyle"
  fun addEvent (_ : string * string * string * string) : unit = refuse "addEvent"
  fun addEventStyle (_ : string * string * string * string * string) : unit = refuse "addEventStyle"
  fun addInternalEvent (_ : string * string * string) : unit = refuse "addInternalEvent"
  fun addInternalEventStyle (_ : string * string * string * string) : unit = refuse "addInternalEventStyle"
  fun addLine (_ : string * string) : unit = refuse "addLine"
  fun startEvent (_ : string * string * string) : string = refuse "startEvent"
  fun startEventStyle (_ : string * string * string * string) : string = refuse "startEventStyle"
  fun endEvent (_ : string * string * string) : unit = refuse "endEvent"
  fun endEventStyle (_ : string * string * string * string) : unit = refuse "endEventStyle"
  fun dropEvent (_ : string * string) : unit = refuse "dropEvent"
end
