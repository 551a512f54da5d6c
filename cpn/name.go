package cpn

import "strings"

// MLName returns the name by which CPN Tools' reports and queries know a page, place or transition: the longest
// prefix of letters, digits, underscores, primes and white space, with each run of white space made one
// underscore. It is empty if the name does not start with a letter.
func MLName(name string) string {
	name = strings.TrimSpace(name)
	if name == "" || !isLetter(rune(name[0])) {
		return ""
	}
	end := strings.IndexFunc(name, func(r rune) bool {
		return !isLetter(r) && !strings.ContainsRune("0123456789_' \t\r\n", r)
	})
	if end >= 0 {
		name = name[:end]
	}
	return strings.Join(strings.Fields(name), "_")
}

func isLetter(r rune) bool { return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' }
