//go:build mlcheck

package value

import (
	"fmt"
	"strings"
	"testing"
)

func TestMisuseIsReported(t *testing.T) {
	for want, misuse := range map[string]func(){
		"a real is used as a number":       func() { Real(1.5).Int() },
		"constant is used as a string":     func() { _ = Int(3).Str() },
		"a string is used as a list":       func() { String("a").Head() },
		"a list is used as a tuple":        func() { List(Unit).Field(0) },
		"a tuple is used as a function":    func() { Tuple(Unit, Unit).Func() },
		"the number 2 is used as a bool":   func() { Int(2).Bool() },
		"a list is used as a string":       func() { Compare(String("a"), List(Unit)) },
		"a tuple is used as a reference":   func() { new(Thread).Cell(Tuple(Unit), 0) },
		"array is used as a constructed v": func() { Cells(Unit).Argument() },
	} {
		func() {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, want) {
					t.Errorf("got %q, want %q", got, want)
				}
			}()
			misuse()
		}()
	}
}
