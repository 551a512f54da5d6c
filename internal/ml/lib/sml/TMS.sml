type 'a tms = 'a tms
val (op @+, op @++, op +++, ms, delay) = (op @+, op @++, op +++, ms, delay)
val (tcf, tsub, tleq, tlt, tlegal, sort_tms, mkstr_tms) = (tcf, tsub, tleq, tlt, tlegal, sort_tms, mkstr_tms)
