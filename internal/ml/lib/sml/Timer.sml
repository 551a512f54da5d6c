type real_timer = Time.time
val startRealTimer = Time.now
fun checkRealTimer start = Time.- (Time.now (), start)
