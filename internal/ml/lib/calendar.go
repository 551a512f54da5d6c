package lib

import (
	"time"

	"github.com/cpnx/cpnx/internal/ml/types"
	"github.com/cpnx/cpnx/internal/ml/value"
)

func defineClock(m module) {
	hidden := m.private().with(value.IO)
	hidden.typ("large", types.IntInf.Con)
	hidden.fn1("microsecondsNow : unit -> large", func(*thread, val) val { return value.Int(time.Now().UnixMicro()) })
}

// defineDate knows a date as the seconds since 1970 that a clock in its zone shows.
func defineDate(m module) {
	hidden := m.private()
	hidden.typ("large", types.IntInf.Con)
	hidden.fn1("secondsOf : int * int * int * int * int * int -> large", func(_ *thread, date val) val {
		part := func(i int) int { return int(date.Field(i).Int()) }
		return value.Int(
			time.Date(part(0), time.Month(part(1)+1), part(2), part(3), part(4), part(5), 0, time.UTC).Unix())
	})
	hidden.fn1("partsOf : large -> {day: int, month: int, weekDay: int, year: int, yearDay: int}",
		func(t *thread, seconds val) val {
			date := time.Unix(seconds.Int(), 0).UTC()
			return value.Tuple(integer(date.Day()), integer(int(date.Month())-1), integer(int(date.Weekday())),
				t.Checked(int64(date.Year())), integer(date.YearDay()-1))
		})
	hidden.with(value.IO).fn1("localOffsetAt : large -> large", func(_ *thread, seconds val) val {
		_, offset := time.Unix(seconds.Int(), 0).Zone()
		return integer(offset)
	})
}
