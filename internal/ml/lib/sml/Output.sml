(* Paths are relative to the model's folder. *)
val myConcat = OS.Path.concat
fun getModelDir () = "."
fun getTopOutputDir () = "output"
fun getSimOutputDir () = !runFolder
fun getRepOutputDir () = !replicationsFolder
fun getSimLogfileDir () = myConcat (getSimOutputDir (), "logfiles")
fun getRepLogfileDir () = myConcat (getRepOutputDir (), "logfiles")
fun initTopOutputDir () = OS.FileSys.mkDir (getTopOutputDir ())
fun initSimOutputDir () = OS.FileSys.mkDir (getSimOutputDir ())
fun initRepOutputDir () = OS.FileSys.mkDir (getRepOutputDir ())
fun initSimLogfileDir () = OS.FileSys.mkDir (getSimLogfileDir ())
fun initRepLogfileDir () = OS.FileSys.mkDir (getRepLogfileDir ())
