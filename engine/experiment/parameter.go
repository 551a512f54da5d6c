package experiment

import (
	"errors"
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strings"
)

// Parameter is a val, a globref or a place, with the CPN ML expressions that it takes in turn.
type Parameter struct {
	Name   string   `json:"name"`
	Values []string `json:"values"`
}

const decimal = `([-~]?\d+(?:\.\d+)?)`

var (
	plainNumber = regexp.MustCompile(`^` + decimal + `$`)
	numberRange = regexp.MustCompile(`^` + decimal + `\s*\.\.\s*` + decimal + `\s*(?::\s*` + decimal + ")?\\s*(`.*)?$")
)

// ParseParameter reads NAME=VALUES. The values are separated by commas. Each is a CPN ML expression, or a range:
// 1..5, or 0.5..0.9:0.1 with a step, or 1..3`token for markings. If all are numbers and one is real, all become real.
func ParseParameter(text string) (Parameter, error) {
	name, list, found := strings.Cut(text, "=")
	p := Parameter{Name: strings.TrimSpace(name)}
	if !found || p.Name == "" {
		return p, fmt.Errorf("cannot vary %q: write NAME=VALUES, as in servers=1..4", text)
	}
	for _, item := range splitAtCommas(list) {
		values, err := expand(strings.TrimSpace(item))
		if err != nil {
			return p, fmt.Errorf("cannot vary %s: %w", p.Name, err)
		}
		p.Values = append(p.Values, values...)
	}
	isReal := func(value string) bool { return strings.Contains(value, ".") }
	isOther := func(value string) bool { return !plainNumber.MatchString(value) }
	if slices.ContainsFunc(p.Values, isReal) && !slices.ContainsFunc(p.Values, isOther) {
		for i, value := range p.Values {
			if !isReal(value) {
				p.Values[i] += ".0"
			}
		}
	}
	return p, nil
}

var bracketOrComma = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|[][(){},]`)

// splitAtCommas leaves whole what stands in brackets or in a string.
func splitAtCommas(list string) (items []string) {
	var depth, start int
	for _, found := range bracketOrComma.FindAllStringIndex(list, -1) {
		switch list[found[0]] {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
		case ',':
			if depth == 0 {
				items = append(items, list[start:found[0]])
				start = found[1]
			}
		}
	}
	return append(items, list[start:])
}

func expand(item string) ([]string, error) {
	parts := numberRange.FindStringSubmatch(item)
	switch {
	case item == "":
		return nil, errors.New("a value is empty")
	case plainNumber.MatchString(item):
		return []string{withTilde(item)}, nil
	case parts == nil:
		return []string{item}, nil
	}
	// Fractions keep 0.1 + 0.2 at 0.3, so that the last value is not lost.
	numbers := []*big.Rat{nil, nil, big.NewRat(1, 1)}
	digits := 0
	for i, text := range parts[1:4] {
		if text != "" {
			numbers[i], _ = new(big.Rat).SetString(strings.Replace(text, "~", "-", 1))
			_, fraction, _ := strings.Cut(text, ".")
			digits = max(digits, len(fraction))
		}
	}
	last, step := numbers[1], numbers[2]
	switch {
	case digits > 0 && parts[3] == "":
		return nil, fmt.Errorf("the range %s needs a step, as in 0.5..0.9:0.1", item)
	case step.Sign() <= 0 || numbers[0].Cmp(last) > 0:
		return nil, fmt.Errorf("the range %s must go upwards, by a positive step", item)
	}
	var values []string
	for at := numbers[0]; at.Cmp(last) <= 0; at.Add(at, step) {
		if len(values) == mostScenarios {
			return nil, fmt.Errorf("the range %s has over %d values", item, mostScenarios)
		}
		values = append(values, withTilde(at.FloatString(digits))+parts[4])
	}
	return values, nil
}

func withTilde(number string) string { return strings.Replace(number, "-", "~", 1) }
