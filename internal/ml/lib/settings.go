package lib

import (
	"slices"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/ml/files"
	"github.com/cpnx/cpnx/internal/ml/value"
)

// The references behind Output, CPN'PerfOptions and CPN'PerfReport. Each run has its own contents.
var (
	runFolder          = value.Cells(value.String(files.OutputFolder))
	replicationsFolder = value.Cells(value.String(files.OutputFolder))
	decimals           = value.Cells(integer(6))
	confidenceLevels   = value.Cells(value.List(integer(90), integer(95), integer(99)))
	savesRunReport     = value.Cells(value.Bool(true))
	savesIIDReport     = value.Cells(value.Bool(true))
	savesIntervals     = value.Cells(value.Bool(true))
	timedColumns       = value.Cells(namesOf(cpn.Report{}.Shown(cpn.TimedTable)))
	untimedColumns     = value.Cells(namesOf(cpn.Report{}.Shown(cpn.UntimedTable)))
	iidColumns         = value.Cells(namesOf(cpn.Report{}.Shown(cpn.ReplicationsTable)))

	columnsOf = map[cpn.ReportTable]val{
		cpn.TimedTable: timedColumns, cpn.UntimedTable: untimedColumns, cpn.ReplicationsTable: iidColumns,
	}
)

func namesOf(columns []cpn.ReportColumn) val {
	var names value.ListBuilder
	for _, column := range columns {
		names.Add(value.String(StatisticNames[column]))
	}
	return names.List()
}

func defineOutput(m module) {
	hidden := m.private().with(value.SharesRefs)
	hidden.constant("runFolder : string ref", runFolder)
	hidden.constant("replicationsFolder : string ref", replicationsFolder)
}

func definePerfOptions(m module) {
	m = m.with(value.SharesRefs)
	m.constant("decimaldigits : int ref", decimals)
	m.private().constant("levels : int list ref", confidenceLevels)
}

func definePerfReport(m module) {
	m = m.with(value.SharesRefs)
	m.constant("saveSimReport : bool ref", savesRunReport)
	m.constant("saveIIDReport : bool ref", savesIIDReport)
	m.constant("saveCIReports : bool ref", savesIntervals)
	for table, columns := range columnsOf {
		m.private().constant(string(table)+"Columns : string list ref", columns)
	}
}

// Settings reads and changes how the results of a thread's run are written.
type Settings struct{ Thread *value.Thread }

func (s Settings) get(setting val) val { return s.Thread.Cell(setting, 0) }

// Folder returns that of the run's files, as the model names it.
func (s Settings) Folder() string { return s.get(runFolder).Str() }

// SetFolder changes the folder of the run's files.
func (s Settings) SetFolder(name string) { s.Thread.Assign(runFolder, 0, value.String(name)) }

// SetReplicationsFolder changes the folder of a series of replications.
func (s Settings) SetReplicationsFolder(name string) {
	s.Thread.Assign(replicationsFolder, 0, value.String(name))
}

// Decimals returns the number of digits after the point.
func (s Settings) Decimals() int { return int(min(max(s.get(decimals).Int(), 0), 100)) }

// Levels returns the confidence levels, in per cent.
func (s Settings) Levels() (percents []int) {
	for level := range s.get(confidenceLevels).All() {
		percents = append(percents, int(level.Int()))
	}
	return percents
}

// SavesRunReport reports whether a run's performance report is wanted.
func (s Settings) SavesRunReport() bool { return s.get(savesRunReport).Bool() }

// SavesIIDReport reports whether that of replications is.
func (s Settings) SavesIIDReport() bool { return s.get(savesIIDReport).Bool() }

// SavesIntervals reports whether the files of confidence intervals are.
func (s Settings) SavesIntervals() bool { return s.get(savesIntervals).Bool() }

// Columns returns those that a table shows, in its order.
func (s Settings) Columns(table cpn.ReportTable) []cpn.ReportColumn {
	chosen := map[string]bool{}
	for name := range s.get(columnsOf[table]).All() {
		chosen[name.Str()] = true
	}
	return slices.DeleteFunc(table.Columns(), func(c cpn.ReportColumn) bool { return !chosen[StatisticNames[c]] })
}

// SetColumns takes over the columns that a net has chosen.
func (s Settings) SetColumns(report cpn.Report) {
	for table, columns := range columnsOf {
		if _, chosen := report.Columns[table]; chosen {
			s.Thread.Assign(columns, 0, namesOf(report.Shown(table)))
		}
	}
}
