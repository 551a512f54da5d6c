(* Just enough to declare the encoders of Comms/CPN. *)
datatype vector = CPN'Bytes of string
fun length (CPN'Bytes text) = String.size text
