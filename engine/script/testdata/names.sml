CalculateOccGraph (); [TT, Terminal] : Node list
(ListDeadMarkings (), Mark.Top'P 1 1, TI.All, PredAllArcs (fn _ => true), NodeDescriptor 1)
use (ogpath ^ "/ASKCTL/ASKCTLloader.sml"); eval_node TT 1
