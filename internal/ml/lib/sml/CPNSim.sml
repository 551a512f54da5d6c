val step = step
fun run () =
  let
    val (steps, now) = position ()
    fun tighten (criterion, (lastStep, until)) =
      case criterion of
        CPNOptions.until_step n => (Real.min (lastStep, Real.fromLargeInt n), until)
      | CPNOptions.additional_steps n => (Real.min (lastStep, steps + Real.fromLargeInt n), until)
      | CPNOptions.until_time t => (lastStep, Real.min (until, ModelTime.toReal t))
      | CPNOptions.additional_time t => (lastStep, Real.min (until, now + ModelTime.toReal t))
    val reason = simulate (foldl tighten (Real.posInf, Real.posInf) (!CPNOptions.stop_crits))
  in
    (IntInf.toString (step ()), ModelTime.toString (time ()), reason)
  end
