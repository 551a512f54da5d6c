package main

import (
	"errors"
	"time"
)

// timeSpan is the value of a flag such as "90s" or "5m". A bare number counts seconds.
type timeSpan time.Duration

func (s *timeSpan) Set(text string) error {
	for _, unit := range []string{"", "s"} {
		if d, err := time.ParseDuration(text + unit); err == nil && d > 0 {
			*s = timeSpan(d)
			return nil
		}
	}
	return errors.New("not a time such as 90s or 5m")
}

func (s timeSpan) String() string { return time.Duration(s).String() }
