CalculateOccGraph (); (TI.All, PI.All, ListDeadTIs ())
(Mark.Sub'In 1 2, Mark.Top'Left 1 2, StripTime (Mark.Sub'In 2 2), st_Mark.Sub'In 1 2)
(NodeDescriptor 2, ArcDescriptor 1, CreationTime 2, OccurrenceTime 1)
(EqualsUntimed 1, InitialHomeMarking (), UpperTimedMultiSet (Mark.Sub'In 1))
st_Mark.Sub'In 3 1
