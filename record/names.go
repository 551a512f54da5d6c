package record

import (
	"regexp"
	"strings"

	"github.com/cpnx/cpnx/internal/words"
)

// role is what a name says of its values, from the least secret to the most.
type role int

const (
	kept       role = iota // the user has said that it is no credential
	identifier             // an id, which a replay needs as it is
	plain
	suspect // a credential if it looks random
	token
	password // a credential that could be guessed from a digest without a key
)

// field is a header, a parameter, a cookie or a member of a JSON object.
type field struct {
	name string
	role role
	// named is set if the user has said that it is a credential.
	named bool
}

// These match the end of a name's [words.Key], so that "token_type" and "password_changed_at" stay as they are.
var (
	passwordName = regexp.MustCompile(
		`(password|passwd|passphrase|passcode|pwd|^pass|^pw|^pin|otp)(confirm|confirmation|repeat|hash)?\d*$`)
	tokenName = regexp.MustCompile(`(token|secret|jwt|^auth|^xauth|authorization|authentication|bearer|credential|` +
		`cookie|signature|assertion|verifier|csrf|xsrf|samlresponse|` +
		`(api|app|auth|access|secret|private|session|subscription|license|function)key)\d*$`)
	suspectName = regexp.MustCompile(`(session|sessionid|sessid|^sid|key|code|^sig|^ticket|^access|^refresh)$`)
	// loginPath is where a response may issue a credential under any name.
	loginPath = regexp.MustCompile(`(?i)(log-?in|sign-?in|sign-?up|register|auth|authenticate|tokens?|sessions?|` +
		`keys?|refresh)/?$`)
	randomText = regexp.MustCompile(`^[\w+/=.~|$-]{16,}$`)
)

func looksRandom(value string) bool {
	return randomText.MatchString(value) && strings.ContainsAny(value, "0123456789")
}

// field returns the field of that name, which is worked out once.
func (r *redactor) field(name string) field {
	if f, ok := r.fields.get(name); ok {
		return f
	}
	f := field{name: name, role: plain}
	key := words.Key(name)
	said, isSaid := r.said[key]
	switch {
	case isSaid && said == kept:
		f.role = kept
	case passwordName.MatchString(key):
		f.role = password
	case isSaid, tokenName.MatchString(key):
		f.role, f.named = token, isSaid
	case suspectName.MatchString(key):
		f.role = suspect
	case words.IsID(name):
		f.role = identifier
	}
	const longestName = 100
	if len(name) <= longestName {
		r.fields.put(name, f)
	}
	return f
}

// fieldIn returns a member of an object, as "value" in {"token": {"value": "..."}}.
func (r *redactor) fieldIn(object field, name string) field {
	f := r.field(name)
	switch {
	case object.role < suspect || f.role == kept:
	case object.role == password, strings.EqualFold(name, "value"):
		f.role = max(f.role, object.role)
	case f.role == plain, strings.EqualFold(name, "id"):
		f.role = suspect
	}
	return f
}

// recent is a map that forgets what has not been used for long, so that a recording can go on for ever.
type recent[K comparable, V any] struct{ young, old map[K]V }

func (m *recent[K, V]) get(key K) (V, bool) {
	value, ok := m.young[key]
	if !ok {
		if value, ok = m.old[key]; ok {
			m.put(key, value)
		}
	}
	return value, ok
}

func (m *recent[K, V]) put(key K, value V) {
	const generation = 100_000
	if m.young == nil || len(m.young) == generation {
		m.old, m.young = m.young, map[K]V{}
	}
	m.young[key] = value
}
