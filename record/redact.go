package record

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/internal/httpmap/httplog"
	"github.com/cpnx/cpnx/internal/words"
)

// redactor replaces credentials by digests. A credential gets the same one however it is wrapped or escaped.
type redactor struct {
	tokenKey, passwordKey []byte
	warn                  func(string)
	// said has the roles that the user has given, by the keys of the names.
	said   map[string]role
	fields recent[string, field]
	// secrets are the tokens seen, which are replaced under any name. clear has the other random-looking values that
	// responses held, with the names of their fields.
	secrets recent[sum, struct{}]
	clear   recent[sum, string]
	warned  map[string]bool

	// These are about the present exchange. shown has the tokens of its request, which the response may repeat.
	inResponse, atLogin bool
	shown               map[string]bool
	depth               int
}

type sum = [sha256.Size]byte

func newRedactor(options Options) *redactor {
	r := &redactor{
		tokenKey: options.Key, passwordKey: options.Key, warn: options.OnWarning,
		said: map[string]role{}, warned: map[string]bool{},
	}
	if len(options.Key) == 0 {
		r.passwordKey = []byte(rand.Text())
	}
	for _, name := range options.Keep {
		r.said[words.Key(name)] = kept
	}
	for _, name := range options.Secret {
		r.said[words.Key(name)] = token
	}
	return r
}

// fill puts the URI, the headers and the bodies in an entry.
func (r *redactor) fill(line *httplog.Line, x *exchange, request, response body) {
	r.inResponse, r.atLogin = false, false
	r.shown = map[string]bool{}
	line.URI = r.url(x.request.URL.RequestURI())
	line.RequestHeaders = r.headers(x.request.Header)
	line.RequestBody = httplog.BodyValue(r.body(request))
	r.inResponse = true
	line.ResponseHeaders = r.headers(x.responseHeader)
	r.atLogin = x.request.Method == http.MethodPost && loginPath.MatchString(x.request.URL.Path)
	line.ResponseBody = httplog.BodyValue(r.body(response))
}

func (r *redactor) headers(sent http.Header) http.Header {
	logged := http.Header{}
	for _, name := range slices.Sorted(maps.Keys(sent)) {
		for _, value := range sent[name] {
			switch name {
			case "Content-Encoding", "Content-Length":
				continue // they are not true of the body in the log
			case "Cookie":
				cookies := strings.Split(value, ";")
				for i, cookie := range cookies {
					cookies[i] = r.cookie(cookie)
				}
				value = strings.Join(cookies, ";")
			case "Set-Cookie":
				end := strings.IndexByte(value+";", ';')
				value = r.cookie(value[:end]) + value[end:]
			case "Content-Type", "Www-Authenticate":
			default:
				value = r.value(r.field(name), value)
			}
			logged[name] = append(logged[name], value)
		}
	}
	return logged
}

// cookie takes any cookie for a credential, since frameworks name their sessions as they like.
func (r *redactor) cookie(pair string) string {
	start := strings.IndexByte(pair, '=') + 1
	f := r.field(strings.TrimSpace(pair[:max(start-1, 0)]))
	value := strings.Trim(pair[start:], `" `)
	if decoded, err := url.PathUnescape(value); err == nil {
		value = decoded
	}
	switch {
	case f.role == kept || value == "":
		return pair
	case f.role == identifier:
		return pair[:start] + digest(r.tokenKey, value) // elsewhere, a replay needs this id as it is
	}
	f.role = max(f.role, token)
	return pair[:start] + url.PathEscape(r.value(f, value))
}

var (
	jwtText       = regexp.MustCompile(`eyJ[\w-]+\.[\w-]+\.[\w-]*`)
	schemeText    = regexp.MustCompile(`(?i)^(bearer|basic|token|jwt|apikey|api-key|dpop|digest|oauth|negotiate) +`)
	parameterText = regexp.MustCompile(`[?&;#][^?&;#=\s]+=[^&#\s]*`)
	userInfoText  = regexp.MustCompile(`://[^/?#@\s]+@`)
	segmentText   = regexp.MustCompile(`[^/?&;#=\s<>"]{16,}`)
)

// value returns a field's value for the log.
func (r *redactor) value(f field, value string) string {
	switch {
	case f.role == kept || value == "":
		return value
	case f.role == password:
		return digest(r.passwordKey, value)
	case f.role == token, r.isSecret(value),
		(f.role == suspect || f.role == plain && r.atLogin) && looksRandom(value):
		return r.credential(f, value)
	}
	// A text may hold JSON or a URL, which may hold texts.
	const deepest = 8
	if r.depth == deepest {
		return digest(r.tokenKey, value)
	}
	r.depth++
	defer func() { r.depth-- }()
	if value[0] == '{' || value[0] == '[' {
		if text, whole := r.json([]byte(value)); whole {
			return string(text)
		}
	}
	if r.inResponse && looksRandom(value) && !jwtText.MatchString(value) {
		r.clear.put(sha256.Sum256([]byte(value)), strings.Clone(f.name))
	}
	return r.url(value)
}

func (r *redactor) isSecret(value string) bool {
	if len(value) < 16 {
		return false
	}
	_, issued := r.secrets.get(sha256.Sum256([]byte(value)))
	return issued || r.inResponse && r.shown[value]
}

// url replaces the credentials in a URL, or in a text with URLs.
func (r *redactor) url(text string) string {
	if !strings.ContainsAny(text, "/=. ") {
		return text
	}
	text = userInfoText.ReplaceAllStringFunc(text, func(user string) string {
		if !strings.Contains(user[1:], ":") && !looksRandom(user[3:len(user)-1]) {
			return user
		}
		return "://" + digest(r.passwordKey, user) + "@"
	})
	text = segmentText.ReplaceAllStringFunc(r.parameters(text), func(segment string) string {
		if decoded, err := url.PathUnescape(segment); err == nil && r.isSecret(decoded) {
			return r.token(decoded)
		}
		return segment
	})
	return jwtText.ReplaceAllStringFunc(text, r.token)
}

// parameters replaces the credentials in each "?name=value" and the like, and leaves all other bytes.
func (r *redactor) parameters(text string) string {
	return parameterText.ReplaceAllStringFunc(text, func(pair string) string {
		name, raw, _ := strings.Cut(pair, "=")
		rest := ""
		if name[0] == ';' { // in a path, as ";jsessionid=..."
			end := strings.IndexAny(raw+"?", "/;?")
			raw, rest = raw[:end], r.parameters(raw[end:])
		}
		value := unescaped(raw)
		if replaced := r.value(r.field(unescaped(name[1:])), value); replaced != value {
			raw = url.QueryEscape(replaced)
		}
		return name + "=" + raw + rest
	})
}

func unescaped(text string) string {
	if decoded, err := url.QueryUnescape(text); err == nil {
		return decoded
	}
	return text
}

// credential replaces a token, keeps any scheme before it, and remembers it.
func (r *redactor) credential(f field, value string) string {
	scheme := schemeText.FindString(value)
	if before, _, ok := strings.Cut(value, " "); ok && scheme == "" && strings.HasSuffix(f.name, "Authorization") {
		scheme = before + " "
	}
	secret := strings.TrimSpace(value[len(scheme):])
	switch {
	case secret == "" || secret == "null" || secret == "undefined" || strings.EqualFold(secret, "Bearer"):
		return value // what scripts send when they have no token
	case strings.EqualFold(strings.TrimSpace(scheme), "Basic"):
		return scheme + r.basic(secret)
	}
	// Only a server can make a value secret everywhere, or a client could hide an id by sending it as a token.
	key := sha256.Sum256([]byte(secret))
	switch name, wasClear := r.clear.get(key); {
	case wasClear && f.role == token && !r.warned[name]:
		r.warned[name] = true
		r.warn(fmt.Sprintf("a value of %q was logged in clear, and then came as the credential %q; if it is one, "+
			"record again with --secret %[1]q", name, f.name))
	case wasClear || !looksRandom(secret):
	case r.inResponse && !r.shown[secret]:
		r.secrets.put(key, struct{}{})
	default:
		r.shown[secret] = true
	}
	return scheme + r.token(secret)
}

// basic keeps the user's name, unless that is where the token stands.
func (r *redactor) basic(encoded string) string {
	decoded, err := base64.StdEncoding.DecodeString(encoded)
	user, secret, ok := strings.Cut(string(decoded), ":")
	if err != nil || !ok {
		return digest(r.passwordKey, encoded)
	}
	if secret == "" || randomText.MatchString(user) {
		user = r.token(user)
	}
	return base64.StdEncoding.EncodeToString([]byte(user + ":" + digest(r.passwordKey, secret)))
}

// token returns a token's digest. A JSON Web Token keeps its claims, which say who the user is, and has the digest in
// place of its signature.
func (r *redactor) token(secret string) string {
	parts := strings.Split(secret, ".")
	if len(parts) != 3 || jwtText.FindString(secret) != secret {
		return digest(r.tokenKey, secret)
	}
	if strings.HasPrefix(parts[2], digestStart) && len(parts[2]) == len(digest(nil, "")) {
		return secret // it has been replaced as a parameter
	}
	claims, err := base64.RawURLEncoding.DecodeString(parts[1])
	// The claims must come out the same wherever the token stands, so what has been seen has no say.
	alone := redactor{tokenKey: r.tokenKey, passwordKey: r.passwordKey, said: r.said, shown: map[string]bool{}}
	claims, whole := alone.json(claims)
	if err != nil || !whole {
		return digest(r.tokenKey, secret)
	}
	return parts[0] + "." + base64.RawURLEncoding.EncodeToString(claims) + "." + digest(r.tokenKey, secret)
}

const digestStart = "cpnx_"

// digest needs no escaping in a URL, a cookie or a JSON Web Token.
func digest(key []byte, secret string) string {
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(secret))
	return digestStart + hex.EncodeToString(mac.Sum(nil)[:16])
}
