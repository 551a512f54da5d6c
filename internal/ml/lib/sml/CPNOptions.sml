datatype stop_crits =
  until_step of IntInf.int | additional_steps of IntInf.int | until_time of time | additional_time of time
val stop_crits : stop_crits list ref = ref []
