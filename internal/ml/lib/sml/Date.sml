exception Date
datatype weekday = Mon | Tue | Wed | Thu | Fri | Sat | Sun
datatype month = Jan | Feb | Mar | Apr | May | Jun | Jul | Aug | Sep | Oct | Nov | Dec
local
  (* The seconds that the local clock shows, and how far west of Greenwich it is unless it is this machine's. *)
  datatype moment = Moment of large * Time.time option
  val months = [Jan, Feb, Mar, Apr, May, Jun, Jul, Aug, Sep, Oct, Nov, Dec]
  fun parts (Moment (seconds, _)) = partsOf seconds
  fun clock (size, count) (Moment (seconds, _)) = IntInf.toInt (seconds div size mod count)
  fun named (names, i) = List.nth (String.tokens Char.isSpace names, i)
  fun padded width n = StringCvt.padLeft #"0" width (Int.toString n)
in
  type date = moment
  fun date {year, month, day, hour, minute, second, offset} = Moment (secondsOf (year, pos month months, day, hour, minute, second), offset)
  fun year d = #year (parts d)
  fun month d = List.nth (months, #month (parts d))
  fun day d = #day (parts d)
  fun yearDay d = #yearDay (parts d)
  fun weekDay d = List.nth ([Sun, Mon, Tue, Wed, Thu, Fri, Sat], #weekDay (parts d))
  val (hour, minute, second) = (clock (3600, 24), clock (60, 60), clock (1, 60))
  fun offset (Moment (_, west)) = west
  fun compare (Moment (a, _), Moment (b, _)) = IntInf.compare (a, b)
  fun fromTimeUniv t = Moment (Time.toSeconds t, SOME Time.zeroTime)
  fun fromTimeLocal t = Moment (Time.toSeconds t + localOffsetAt (Time.toSeconds t), NONE)
  fun toTime (Moment (seconds, SOME west)) = Time.+ (Time.fromSeconds seconds, west)
    | toTime (Moment (seconds, NONE)) = Time.fromSeconds (seconds - localOffsetAt seconds)
  fun fmt layout d =
    let
      val dayName = named ("Sunday Monday Tuesday Wednesday Thursday Friday Saturday", #weekDay (parts d))
      val monthName = named ("January February March April May June July August September October November December", #month (parts d))
      fun field #"A" = dayName
        | field #"a" = substring (dayName, 0, 3)
        | field #"B" = monthName
        | field #"b" = substring (monthName, 0, 3)
        | field #"c" = fmt "%a %b " d ^ StringCvt.padLeft #" " 2 (padded 1 (day d)) ^ fmt " %X %Y" d
        | field #"d" = padded 2 (day d)
        | field #"H" = padded 2 (hour d)
        | field #"I" = padded 2 ((hour d + 11) mod 12 + 1)
        | field #"j" = padded 3 (yearDay d + 1)
        | field #"M" = padded 2 (minute d)
        | field #"m" = padded 2 (#month (parts d) + 1)
        | field #"p" = if hour d < 12 then "AM" else "PM"
        | field #"S" = padded 2 (second d)
        | field #"w" = padded 1 (#weekDay (parts d))
        | field #"X" = fmt "%H:%M:%S" d
        | field #"x" = fmt "%m/%d/%y" d
        | field #"Y" = padded 4 (year d)
        | field #"y" = padded 2 (year d mod 100)
        | field other = str other
      fun expand (#"%" :: c :: rest) = field c :: expand rest | expand (c :: rest) = str c :: expand rest | expand [] = []
    in concat (expand (explode layout)) end
  val toString = fmt "%c"
end
