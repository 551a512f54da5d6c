package draw

// These let tests draw a sequence diagram that no net gives.
var (
	ChartOf     = chartOf
	WritePlayer = writePlayer
)
