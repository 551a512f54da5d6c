package replay

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"fmt"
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
	value engine.Value
}

// identities tells who makes each request.
type identities struct {
	// kind is that of the credential, as in "cookie", and empty if there is none. name says which one.
	kind, name string
	// byAddress lets addresses hold ids too. secret keeps credentials out of clients' names.
	byAddress, secret bool
	tokenFields       []string

	addresses, credentials map[string]*client
	// anonymous makes the requests that name nobody, and never holds anything.
	anonymous *client
}

var (
	usualTokenFields = []string{"token", "access_token", "accessToken", "jwt"}
	personName       = regexp.MustCompile(`(?i)user|client|account|tenant|customer|email`)
)

func newIdentities(rule, tokenField string) (*identities, error) {
	ids := &identities{
		tokenFields: usualTokenFields, addresses: map[string]*client{}, credentials: map[string]*client{},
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
	if credential != "token" && (ids.name == "" || !slices.Contains([]string{"header", "cookie", "field", "jwt"}, ids.kind)) {
		return nil, fmt.Errorf("unknown identity %q: use auto, ip, token, header:NAME, cookie:NAME, field:NAME or jwt:CLAIM", rule)
	}
	ids.byAddress = byAddress
	ids.secret = ids.kind == "token" || ids.kind == "cookie" || httpmap.IsSecret(ids.name) || ids.kind == "header" && !personName.MatchString(ids.name)
	return ids, nil
}

// judged returns the client whose ids a request may use.
func (ids *identities) judged(e *httplog.Entry) *client {
	credential := ids.presented(e)
	if !ids.byAddress {
		return ids.ofCredential(credential)
	}
	if c := ids.credentials[credential]; c != nil && c.Grants > 0 {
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
	if issued != "" {
		all = append(all, ids.ofCredential(issued))
	}
	// A header may carry the issued token, or may name the user in its own way, so both get the ids.
	if issued == "" || ids.kind == "header" {
		if presented := ids.presented(e); presented != "" && presented != issued {
			all = append(all, ids.ofCredential(presented))
		}
	}
	return all
}

// presented returns the credential that a request carries.
func (ids *identities) presented(e *httplog.Entry) string {
	switch ids.kind {
	case "token":
		return withoutScheme(first(e.Header(false, "Authorization")))
	case "jwt":
		return claim(withoutScheme(first(e.Header(false, "Authorization"))), ids.name)
	case "header":
		return strings.TrimPrefix(first(e.Header(false, ids.name)), "Bearer ")
	case "cookie":
		return first(e.Cookie(false, ids.name))
	case "field":
		return e.Field(ids.name)
	}
	return ""
}

// issued returns the credential that a response hands out, as a login does.
func (ids *identities) issued(e *httplog.Entry) string {
	if ids.kind == "cookie" {
		return first(e.Cookie(true, ids.name))
	}
	if ids.kind == "" || ids.kind == "field" {
		return ""
	}
	token := withoutScheme(jsonscan.FindString(e.Body(true), func(name []byte) bool {
		return slices.ContainsFunc(ids.tokenFields, func(field string) bool {
			return len(field) == len(name) && bytes.EqualFold(name, []byte(field))
		})
	}))
	switch {
	case ids.kind == "jwt":
		return claim(token, ids.name)
	case ids.kind == "header" && !ids.secret:
		return first(e.Header(true, ids.name))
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

func (ids *identities) ofCredential(credential string) *client {
	if credential == "" {
		return ids.anonymous
	}
	c := ids.credentials[credential]
	if c == nil {
		shown := credential
		if ids.secret {
			shown = fingerprint(credential)
		}
		c = &client{ClientSummary: ClientSummary{Client: cmp.Or(ids.name, ids.kind) + " " + shown}}
		ids.credentials[credential] = c
	}
	return c
}

// fingerprint stands for a secret: the start of its SHA-256.
func fingerprint(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return "#" + hex.EncodeToString(sum[:8])
}

func first(values []string) string {
	if len(values) == 0 {
		return ""
	}
	return values[0]
}

// withoutScheme returns the credential in an Authorization header. Scripts send "Bearer null" when they have none.
func withoutScheme(header string) string {
	header = strings.TrimSpace(header)
	if _, credential, ok := strings.Cut(header, " "); ok {
		header = strings.TrimSpace(credential)
	}
	if header == "null" || header == "undefined" || strings.EqualFold(header, "Bearer") {
		return ""
	}
	return header
}

// claim returns a claim of a JSON Web Token, whose signature is the server's to check. Dots lead into objects.
func claim(token, name string) string {
	_, payload, _ := strings.Cut(token, ".")
	payload, _, _ = strings.Cut(payload, ".")
	claims, err := base64.RawURLEncoding.DecodeString(strings.TrimRight(payload, "="))
	if err != nil {
		return ""
	}
	return jsonscan.Text(jsonscan.FindDotted(claims, name))
}
