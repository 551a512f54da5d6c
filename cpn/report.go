package cpn

import "slices"

// Report says where the files of monitors go, and what performance reports show. The zero value is CPN Tools' default.
type Report struct {
	// Directory is empty for the folder "output" beside the net.
	Directory string
	// Columns has those of each table that does not show its defaults. See [Report.Shown].
	Columns map[ReportTable][]ReportColumn
}

// ReportTable is a table of a performance report.
type ReportTable string

// The tables.
const (
	TimedTable        ReportTable = "timed"
	UntimedTable      ReportTable = "untimed"
	ReplicationsTable ReportTable = "replications"
)

// ReportTables lists the tables.
func ReportTables() []ReportTable { return []ReportTable{TimedTable, UntimedTable, ReplicationsTable} }

// ReportColumn is a statistic, by the name of its option in CPN Tools.
type ReportColumn string

// The columns.
const (
	ColumnCount             ReportColumn = "count"
	ColumnSum               ReportColumn = "sum"
	ColumnAverage           ReportColumn = "avg"
	ColumnHalfLength        ReportColumn = "ciavg"
	ColumnSquares           ReportColumn = "ssquare"
	ColumnSquaredDeviations ReportColumn = "ssqdev"
	ColumnVariance          ReportColumn = "variance"
	ColumnDeviation         ReportColumn = "stddev"
	ColumnMin               ReportColumn = "min"
	ColumnMax               ReportColumn = "max"
	ColumnFirst             ReportColumn = "firstval"
	ColumnLast              ReportColumn = "lastval"
	ColumnFirstTime         ReportColumn = "firstupdate"
	ColumnLastTime          ReportColumn = "lastupdate"
	ColumnInterval          ReportColumn = "interval"
)

// Columns lists all that the table can show, in its order.
func (t ReportTable) Columns() []ReportColumn {
	columns := []ReportColumn{
		ColumnCount, ColumnSum, ColumnAverage, ColumnHalfLength, ColumnSquares, ColumnSquaredDeviations, ColumnVariance,
		ColumnDeviation, ColumnMin, ColumnMax, ColumnFirst, ColumnLast,
	}
	if t == TimedTable {
		columns = append(columns, ColumnFirstTime, ColumnLastTime, ColumnInterval)
	}
	return columns
}

func (t ReportTable) defaults() []ReportColumn {
	switch t {
	case TimedTable:
		return []ReportColumn{ColumnCount, ColumnAverage, ColumnMin, ColumnMax}
	case UntimedTable:
		return []ReportColumn{ColumnCount, ColumnSum, ColumnAverage, ColumnMin, ColumnMax}
	}
	return []ReportColumn{ColumnAverage, ColumnHalfLength, ColumnDeviation, ColumnMin, ColumnMax}
}

// Shown lists the columns that the table shows, in its order.
func (r Report) Shown(table ReportTable) []ReportColumn {
	chosen, found := r.Columns[table]
	if !found {
		return table.defaults()
	}
	return slices.DeleteFunc(table.Columns(), func(c ReportColumn) bool { return !slices.Contains(chosen, c) })
}

// Show chooses the columns of a table.
func (r *Report) Show(table ReportTable, columns []ReportColumn) {
	if slices.Equal(columns, table.defaults()) {
		delete(r.Columns, table)
		return
	}
	if r.Columns == nil {
		r.Columns = map[ReportTable][]ReportColumn{}
	}
	r.Columns[table] = columns
}

func (r Report) clone() Report {
	c := Report{Directory: r.Directory}
	for table, columns := range r.Columns {
		c.Show(table, slices.Clone(columns))
	}
	return c
}
