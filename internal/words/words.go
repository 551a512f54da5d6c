// Package words takes the names of fields, parameters and paths apart, so that their spellings can be compared.
package words

import (
	"regexp"
	"slices"
	"strings"
)

var wordPattern = regexp.MustCompile(`IDs\b|\p{Lu}?\p{Ll}+\d*|\p{Lu}+\d*|\p{Lo}+|\d+`)

// acronymEnd finds where a word follows an acronym, as in "HTTPServer".
var acronymEnd = regexp.MustCompile(`(\p{Lu})(\p{Lu}\p{Ll}{2})`)

// Split splits a name at separators and changes of case, into lower-case singulars.
func Split(name string) []string {
	found := wordPattern.FindAllString(acronymEnd.ReplaceAllString(name, "$1 $2"), -1)
	for i, word := range found {
		found[i] = singular(strings.ToLower(word))
	}
	return found
}

// Key is the same for names that differ only in case, separators and number.
func Key(name string) string { return strings.Join(Split(name), "") }

// singular need not give English, as long as it gives the same for both forms of a word.
func singular(word string) string {
	switch {
	case word == "people":
		return "person"
	case word == "children":
		return "child"
	case len(word) < 3 || hasSuffix(word, "ss", "status", "alias", "bus"):
		return word
	case hasSuffix(word, "sses", "statuses", "aliases", "buses", "xes", "shes", "tches", "nches", "rches"):
		return strings.TrimSuffix(word, "es")
	case len(word) > 4 && hasSuffix(word, "ies") && !hasSuffix(word, "movies", "cookies"):
		return strings.TrimSuffix(word, "ies") + "y"
	}
	return strings.TrimSuffix(word, "s")
}

func hasSuffix(word string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(s string) bool { return strings.HasSuffix(word, s) })
}

// SplitID takes a name such as "basketId" apart into the words of its resource and the word for an identifier,
// which is empty if the name does not end in one.
func SplitID(name string) (resource []string, id string) {
	all := Split(name)
	if n := len(all) - 1; n >= 0 && slices.Contains([]string{"id", "uuid", "guid", "uid"}, all[n]) {
		return all[:n], all[n]
	}
	return all, ""
}

// IsID reports whether a name ends in a word for an identifier.
func IsID(name string) bool {
	_, id := SplitID(name)
	return id != ""
}

var pagingKey = regexp.MustCompile(
	`^(page|offset|cursor|limit|skip|after|before|since|until|marker|next|prev|previous|` +
		`perpage|page(size|number|no|index|token|cursor|after|before|offset|limit)|(next|prev|previous)(page|cursor|token|pagetoken|offset)|` +
		`(continuation|pagination)token|(max|min|since|after|before)id|startingafter|endingbefore|maxresult|startindex|startat)$`)

// IsPaging reports whether a parameter is named like a position in a list.
func IsPaging(name string) bool { return pagingKey.MatchString(Key(name)) }
