type unit = unit and exn = exn
datatype order = datatype order
exception Bind = Bind and Match = Match and Chr = Chr and Div = Div and Domain = Domain and Fail = Fail
  and Overflow = Overflow and Size = Size and Span = Span and Subscript = Subscript
val (exnName, exnMessage, ignore, op o, op before) = (exnName, exnMessage, ignore, op o, op before)
val ! = !
val op := = op :=
