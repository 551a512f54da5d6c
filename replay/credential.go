package replay

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"net/http"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cpnx/cpnx/internal/httpmap"
	"github.com/cpnx/cpnx/internal/httpmap/httplog"
	"github.com/cpnx/cpnx/internal/httpmap/jsonscan"
)

// carrier is where requests have a credential. Its kind is as in "cookie", and its name says which one.
type carrier struct{ kind, name string }

func parseCarrier(text string) carrier {
	kind, name, _ := strings.Cut(text, ":")
	return carrier{kind, name}
}

// inRequest returns what a request has there: for a claim, the whole token.
func (c carrier) inRequest(e *httplog.Entry) []byte {
	switch c.kind {
	case "token", "jwt":
		return withoutScheme(e.Authorization())
	case "header":
		return bytes.TrimPrefix(e.FirstHeader(false, c.name), []byte("Bearer "))
	case "cookie":
		return first(e.Cookie(false, c.name))
	case "query":
		return first(e.Query(c.name))
	case "field":
		return e.Field(c.name)
	}
	return nil
}

var redactions = []string{"redacted", "filtered", "hidden", "masked", "removed", "scrubbed", "sanitized", "omitted"}

// isRedacted reports whether a credential is what a logger writes in place of any: [REDACTED], ****, xxxx, eyJh...
func isRedacted(credential []byte) bool {
	const longest = 24
	if len(credential) == 0 {
		return false
	}
	if bytes.HasSuffix(credential, []byte("**")) || bytes.HasSuffix(credential, []byte("...")) {
		return true
	}
	if len(credential) > longest {
		return false
	}
	word := bytes.TrimFunc(credential, func(r rune) bool {
		return r == '[' || r == ']' || r == '<' || r == '>' || r == '(' || r == ')' || r == '*' || r == '_'
	})
	return len(word) == 0 || len(word) >= 4 && !slices.ContainsFunc(word, func(c byte) bool { return c|' ' != 'x' }) ||
		slices.ContainsFunc(redactions, func(r string) bool {
			return len(r) == len(word) && bytes.EqualFold(word, []byte(r))
		})
}

// fingerprint stands for a secret: the start of its SHA-256.
func fingerprint(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return "#" + hex.EncodeToString(sum[:8])
}

func first(values []string) []byte {
	if len(values) == 0 {
		return nil
	}
	return []byte(values[0])
}

// withoutScheme returns the credential in an Authorization header. Scripts send "Bearer null" when they have none.
func withoutScheme(header []byte) []byte {
	header = bytes.TrimSpace(header)
	if _, credential, ok := bytes.Cut(header, []byte(" ")); ok {
		header = bytes.TrimSpace(credential)
	}
	if string(header) == "null" || string(header) == "undefined" || bytes.EqualFold(header, []byte("Bearer")) {
		return nil
	}
	return header
}

// basicLogin returns the user's name in the Authorization header of Basic authentication. With no password, or one
// letter in its place, the name is a key.
func basicLogin(header []byte) string {
	scheme, _, _ := bytes.Cut(bytes.TrimSpace(header), []byte(" "))
	if !bytes.EqualFold(scheme, []byte("Basic")) {
		return ""
	}
	pair, err := base64.StdEncoding.AppendDecode(nil, withoutScheme(header))
	name, password, _ := bytes.Cut(pair, []byte(":"))
	if err != nil || len(password) < 2 {
		return ""
	}
	return httpmap.CanonicalID(string(name))
}

// isPlainLogin reports whether a name may be shown: it is an email address, or too short for a key.
func isPlainLogin(name string) bool {
	const shortestKey = 16
	return name != "" && (len(name) < shortestKey || strings.Contains(name, "@")) &&
		!strings.ContainsFunc(name, func(r rune) bool { return r == utf8.RuneError || !unicode.IsPrint(r) })
}

// claimsOf returns the claims of a JSON Web Token, whose signature is the server's to check.
func claimsOf(token []byte) []byte {
	_, payload, _ := bytes.Cut(token, []byte("."))
	payload, _, _ = bytes.Cut(payload, []byte("."))
	claims, err := base64.RawURLEncoding.AppendDecode(nil, bytes.TrimRight(payload, "="))
	if err != nil {
		return nil
	}
	return claims
}

// purpose is what an exchange does to a session.
type purpose int

const (
	ordinary purpose = iota
	// logsIn starts a session, of whoever it may be. A credential that comes with the request is a leftover.
	logsIn
	// renews exchanges a credential for another of the same user.
	renews
)

var (
	renewalWords = []string{"refresh", "renew", "rotate"}
	loginWords   = []string{
		"login", "logon", "signin", "signup", "register", "auth", "token", "session", "callback", "sso", "saml",
		"impersonat", "switch",
	}
	passwordFields = []string{"password", "passwd", "pass", "pwd"}
	refreshFields  = []string{"refresh_token", "refreshToken", "refresh"}
)

// mentions reports whether a text has one of the words, whatever its case and separators.
func mentions(text string, words ...string) bool {
	text = strings.Map(func(r rune) rune {
		if r == '-' || r == '_' {
			return -1
		}
		return r
	}, strings.ToLower(text))
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}

func purposeOf(e *httplog.Entry, path string) purpose {
	switch body := e.Body(false); {
	case jsonscan.FindString(body, passwordFields) != nil:
		return logsIn
	case mentions(path, renewalWords...), jsonscan.FindString(body, refreshFields) != nil:
		return renews
	case mentions(path, loginWords...):
		return logsIn
	}
	return ordinary
}

// mayRenew is a quick test that most exchanges fail: whether one may issue or use a means to renew a credential.
func mayRenew(e *httplog.Entry) bool {
	const refresh = "fresh"
	if e.Method == http.MethodGet {
		return strings.Contains(e.URI, refresh)
	}
	// A word's first letter may be a capital.
	return slices.ContainsFunc(renewalWords, func(word string) bool { return strings.Contains(e.URI, word[1:]) }) ||
		len(e.Cookies(true)) > 0 ||
		bytes.Contains(e.Body(false), []byte(refresh)) || bytes.Contains(e.Body(true), []byte(refresh))
}

// refreshToken returns the one that a response issues or a request hands in.
func refreshToken(e *httplog.Entry, response bool) []byte {
	for _, cookie := range e.Cookies(response) {
		if mentions(cookie.Name, "refresh") && !isRedacted([]byte(cookie.Value)) {
			return []byte(cookie.Value)
		}
	}
	if token := jsonscan.FindString(e.Body(response), refreshFields); !isRedacted(token) {
		return token
	}
	return nil
}
