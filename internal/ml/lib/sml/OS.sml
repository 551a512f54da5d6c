type syserror = int
exception SysErr of string * syserror option
structure Path = struct
  exception Path and InvalidArc
  val (parentArc, currentArc) = ("..", ".")
  local
    fun isSeparator c = c = #"/" orelse c = #"\\"
    fun cutLast found s =
      let val (front, back) = Substring.splitr (not o found) (Substring.full s) in (Substring.string front, Substring.string back) end
    fun chop s = String.substring (s, 0, String.size s - 1)
  in
    fun isAbsolute path = case explode path of #"/" :: _ => true | _ :: #":" :: c :: _ => isSeparator c | _ => false
    fun isRelative path = not (isAbsolute path)
    fun fromString "" = {isAbs = false, vol = "", arcs = []}
      | fromString path =
        case String.fields isSeparator path of
          "" :: arcs => {isAbs = true, vol = "", arcs = arcs}
        | arcs => {isAbs = false, vol = "", arcs = arcs}
    fun toString {isAbs, vol, arcs} = vol ^ (if isAbs then "/" else "") ^ String.concatWith "/" arcs
    fun concat (front, back) =
      if isAbsolute back then raise Path
      else if front = "" orelse isSeparator (String.sub (front, String.size front - 1)) then front ^ back
      else front ^ "/" ^ back
    fun splitDirFile path = let val (dir, file) = cutLast isSeparator path in {dir = if String.size dir > 1 then chop dir else dir, file = file} end
    fun joinDirFile {dir, file} = if List.exists isSeparator (explode file) then raise InvalidArc else concat (dir, file)
    fun dir path = #dir (splitDirFile path)
    fun file path = #file (splitDirFile path)
    fun splitBaseExt path =
      let val (stem, ext) = cutLast (fn c => c = #".") (file path)
      in
        if String.size stem <= 1 orelse ext = "" then {base = path, ext = NONE}
        else {base = String.substring (path, 0, String.size path - String.size ext - 1), ext = SOME ext}
      end
    fun joinBaseExt {base, ext} = case getOpt (ext, "") of "" => base | ext => base ^ "." ^ ext
    fun base path = #base (splitBaseExt path)
    fun ext path = #ext (splitBaseExt path)
    fun mkCanonical path =
      let
        val {isAbs, vol, arcs} = fromString path
        fun step (("" | "."), kept) = kept
          | step ("..", []) = if isAbs then [] else [".."]
          | step ("..", kept as last :: earlier) = if last = ".." then ".." :: kept else earlier
          | step (arc, kept) = arc :: kept
      in case toString {isAbs = isAbs, vol = vol, arcs = rev (foldl step [] arcs)} of "" => "." | canonical => canonical end
    fun isCanonical path = path = mkCanonical path
    fun mkAbsolute {path, relativeTo} = if isAbsolute path then path else mkCanonical (concat (relativeTo, path))
    fun getParent path = mkCanonical (concat (path, parentArc))
  end
end
structure FileSys = struct
  datatype access_mode = A_READ | A_WRITE | A_EXEC
  fun access (path, _ : access_mode list) = exists path
  val isDir = isDirectory
  val mkDir = makeDirectory
  fun getDir () = Path.currentArc
end
structure Process = struct
  type status = int
  val (success, failure) = (0, 1)
  fun isSuccess status = status = success
  fun getEnv (_ : string) : string option = NONE
end
