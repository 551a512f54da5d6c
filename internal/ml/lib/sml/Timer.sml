type real_timer = Time.time
val startRealTimer = Time.now
fun checkRealTimer start = Time.- (Time.now (), start)
(* A model cannot see the processor, so all the time that passes counts as its own. *)
type cpu_timer = real_timer
val startCPUTimer = startRealTimer
fun checkCPUTimer start = {usr = checkRealTimer start, sys = Time.zeroTime}
fun checkGCTime (_ : cpu_timer) = Time.zeroTime
local val start = Time.now () in
  fun totalRealTimer () = start
end
val totalCPUTimer = totalRealTimer
