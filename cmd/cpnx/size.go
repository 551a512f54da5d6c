package main

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"
)

// byteSize is the value of a flag such as "512MiB". All units are powers of 1024.
type byteSize int64

const sizeUnits = "KMGT"

func (s *byteSize) Set(text string) error {
	number, scale := strings.TrimSuffix(strings.TrimSuffix(strings.ToUpper(text), "B"), "I"), 1.0
	if at := strings.IndexAny(number, sizeUnits); at >= 0 && at == len(number)-1 {
		number, scale = number[:at], math.Pow(1024, float64(strings.IndexByte(sizeUnits, number[at])+1))
	}
	n, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	n *= scale
	if err != nil || !(n >= 1 && n < 1<<62) {
		return errors.New("not a size such as 800MiB or 2G")
	}
	*s = byteSize(n)
	return nil
}

func (s byteSize) String() string {
	n, unit := float64(s), "B"
	for i := 0; n >= 1024 && i < len(sizeUnits); i++ {
		n, unit = n/1024, sizeUnits[i:i+1]+"iB"
	}
	return fmt.Sprintf("%.4g%s", n, unit)
}

func sizeOf(c *cli.Context, flag string) int64 { return int64(*c.Generic(flag).(*byteSize)) }
