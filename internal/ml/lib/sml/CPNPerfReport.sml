local
  fun chosen options = map #1 (List.filter #2 (options : (string * bool) list))
  fun names {avrg, ci, count, first, last, max, min, ss, ssd, std, sum, vari} =
    chosen [("avrg", avrg), ("ci", ci), ("count", count), ("first", first), ("last", last), ("max", max),
            ("min", min), ("ss", ss), ("ssd", ssd), ("std", std), ("sum", sum), ("vari", vari)]
  fun included has =
    {avrg = has "avrg", ci = has "ci", count = has "count", first = has "first", last = has "last", max = has "max",
     min = has "min", ss = has "ss", ssd = has "ssd", std = has "std", sum = has "sum", vari = has "vari"}
in
  fun selectUntimedStats options = untimedColumns := names options
  fun selectIIDStats options = replicationsColumns := names options
  fun selectTimedStats {avrg, ci, count, first, last, max, min, ss, ssd, std, sum, vari, starttime, lasttime, interval} =
    timedColumns :=
      names {avrg = avrg, ci = ci, count = count, first = first, last = last, max = max, min = min, ss = ss, ssd = ssd,
             std = std, sum = sum, vari = vari}
      ^^ chosen [("starttime", starttime), ("lasttime", lasttime), ("interval", interval)]
  fun getIncludedUntimedStats () = included (mem (!untimedColumns))
  fun getIncludedIIDStats () = included (mem (!replicationsColumns))
  fun getIncludedTimedStats () =
    let val has = mem (!timedColumns)
    in
      {avrg = has "avrg", ci = has "ci", count = has "count", first = has "first", last = has "last", max = has "max",
       min = has "min", ss = has "ss", ssd = has "ssd", std = has "std", sum = has "sum", vari = has "vari",
       starttime = has "starttime", lasttime = has "lasttime", interval = has "interval"}
    end
end
