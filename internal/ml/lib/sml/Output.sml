(* Paths are relative to the model's folder. *)
fun getModelDir () = "."
fun getTopOutputDir () = "output"
val (getSimOutputDir, getRepOutputDir) = (getTopOutputDir, getTopOutputDir)
fun getSimLogfileDir () = "output/logfiles"
val getRepLogfileDir = getSimLogfileDir
fun initTopOutputDir () = OS.FileSys.mkDir (getTopOutputDir ())
val (initSimOutputDir, initRepOutputDir) = (initTopOutputDir, initTopOutputDir)
fun initSimLogfileDir () = OS.FileSys.mkDir (getSimLogfileDir ())
val initRepLogfileDir = initSimLogfileDir
val myConcat = OS.Path.concat
