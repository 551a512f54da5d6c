val legal_ci = [90, 95, 99]
fun get_ci_percentages () = !levels
fun set_ci_percentages chosen =
  case List.find (not o mem legal_ci) chosen of
    SOME level => raise CPN'Error ("a confidence level is 90, 95 or 99, not " ^ Int.toString level)
  | NONE => levels := List.filter (mem chosen) legal_ci
