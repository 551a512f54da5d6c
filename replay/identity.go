package replay

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"hash/maphash"
	"regexp"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/internal/httpmap"
	"github.com/cpnx/cpnx/internal/httpmap/httplog"
	"github.com/cpnx/cpnx/internal/httpmap/jsonscan"
)

// client is whoever holds ids: an address, or a credential such as a bearer token.
type client struct {
	ClientSummary
	// value is the name as the net sees it, made on first use.
	value  engine.Value
	recent recent
	held   map[*engine.Place]heldIDs
}

// identities tells who makes each request.
type identities struct {
	// kind is that of the credential, as in "cookie", and empty if there is none. name says which one.
	kind, name string
	// byAddress lets addresses hold ids too. secret keeps credentials out of clients' names.
	byAddress, secret bool
	tokenFields       []string

	addresses map[string]*client
	// credentials are known by a digest, so that a long token costs no more than a short one, and none is kept.
	credentials map[digest]*client
	seeds       [2]maphash.Seed
	// anonymous makes the requests that name nobody, and never holds anything.
	anonymous *client
}

type digest [2]uint64

var (
	usualTokenFields = []string{"token", "access_token", "accessToken", "jwt"}
	personName       = regexp.MustCompile(`(?i)user|client|account|tenant|customer|email`)
)

func newIdentities(rule, tokenField string) (*identities, error) {
	ids := &identities{
		tokenFields: usualTokenFields, addresses: map[string]*client{}, credentials: map[digest]*client{},
		seeds:     [2]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()},
		anonymous: &client{ClientSummary: ClientSummary{Client: "anonymous"}},
	}
	if tokenField != "" {
		ids.tokenFields = []string{tokenField}
	}
	switch rule {
	case "ip":
		ids.byAddress = true
		return ids, nil
	case "", "auto":
		rule = "token+ip"
	}
	credential, byAddress := strings.CutSuffix(rule, "+ip")
	ids.kind, ids.name, _ = strings.Cut(credential, ":")
	if credential != "token" &&
		(ids.name == "" || !slices.Contains([]string{"header", "cookie", "field", "jwt"}, ids.kind)) {
		return nil, fmt.Errorf(
			"unknown identity %q: use auto, ip, token, header:NAME, cookie:NAME, field:NAME or jwt:CLAIM", rule)
	}
	ids.byAddress = byAddress
	ids.secret = ids.kind == "token" || ids.kind == "cookie" || httpmap.IsSecret(ids.name) ||
		ids.kind == "header" && !personName.MatchString(ids.name)
	return ids, nil
}

// judged returns the client whose ids a request may use.
func (ids *identities) judged(e *httplog.Entry) *client {
	credential := ids.presented(e)
	if !ids.byAddress {
		return ids.ofCredential(credential)
	}
	if c := ids.credentials[ids.digest(credential)]; c != nil && c.Grants > 0 {
		return c
	}
	return ids.ofAddress(e)
}

// appendRecipients appends the clients to which a response grants its ids.
func (ids *identities) appendRecipients(all []*client, e *httplog.Entry) []*client {
	if ids.byAddress {
		all = append(all, ids.ofAddress(e))
	}
	issued := ids.issued(e)
	if len(issued) > 0 {
		all = append(all, ids.ofCredential(issued))
	}
	// A header may carry the issued token, or may name the user in its own way, so both get the ids.
	if len(issued) == 0 || ids.kind == "header" {
		if presented := ids.presented(e); len(presented) > 0 && !bytes.Equal(presented, issued) {
			all = append(all, ids.ofCredential(presented))
		}
	}
	return all
}

// presented returns the credential that a request carries.
func (ids *identities) presented(e *httplog.Entry) []byte {
	switch ids.kind {
	case "token":
		return withoutScheme(e.Authorization())
	case "jwt":
		return claim(withoutScheme(e.Authorization()), ids.name)
	case "header":
		return bytes.TrimPrefix(first(e.Header(false, ids.name)), []byte("Bearer "))
	case "cookie":
		return first(e.Cookie(false, ids.name))
	case "field":
		return []byte(e.Field(ids.name))
	}
	return nil
}

// issued returns the credential that a response hands out, as a login does.
func (ids *identities) issued(e *httplog.Entry) []byte {
	switch {
	case ids.kind == "", ids.kind == "field":
		return nil
	case ids.kind == "cookie":
		return first(e.Cookie(true, ids.name))
	case ids.kind == "header" && !ids.secret:
		return first(e.Header(true, ids.name))
	}
	token := withoutScheme(jsonscan.FindString(e.Body(true), ids.tokenFields))
	if ids.kind == "jwt" {
		return claim(token, ids.name)
	}
	return token
}

func (ids *identities) ofAddress(e *httplog.Entry) *client {
	address := e.Address()
	c := ids.addresses[address]
	if c == nil {
		c = &client{ClientSummary: ClientSummary{Client: cmp.Or(address, "unknown address")}}
		ids.addresses[address] = c
	}
	return c
}

func (ids *identities) digest(credential []byte) digest {
	return digest{maphash.Bytes(ids.seeds[0], credential), maphash.Bytes(ids.seeds[1], credential)}
}

func (ids *identities) ofCredential(credential []byte) *client {
	if len(credential) == 0 {
		return ids.anonymous
	}
	key := ids.digest(credential)
	c := ids.credentials[key]
	if c == nil {
		shown := string(credential)
		if ids.secret {
			shown = fingerprint(shown)
		}
		c = &client{ClientSummary: ClientSummary{Client: cmp.Or(ids.name, ids.kind) + " " + shown}}
		ids.credentials[key] = c
	}
	return c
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

// claim returns a claim of a JSON Web Token, whose signature is the server's to check. Dots lead into objects.
func claim(token []byte, name string) []byte {
	_, payload, _ := bytes.Cut(token, []byte("."))
	payload, _, _ = bytes.Cut(payload, []byte("."))
	claims, err := base64.RawURLEncoding.AppendDecode(nil, bytes.TrimRight(payload, "="))
	if err != nil {
		return nil
	}
	return jsonscan.Scalar(jsonscan.FindDotted(claims, name))
}
