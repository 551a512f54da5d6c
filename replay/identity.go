package replay

import (
	"bytes"
	"cmp"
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
	// presented is set once a request has come with the credential.
	presented bool
	// sharing is what is known of the users behind an address.
	sharing sharing
	// user is who the client is under a policy, once that has been asked.
	user *user
}

// identities tells who makes each request.
type identities struct {
	// The kind of the carrier is empty if clients have no credential.
	carrier
	// keys are where the API's document says that a request may have its credential instead.
	keys []carrier
	// byAddress lets addresses hold ids too. secret keeps credentials out of clients' names.
	byAddress, secret bool
	tokenFields       []string
	// forgetful has a new secret credential named, but not kept.
	forgetful bool

	addresses map[string]*client
	// credentials are known by a digest, so that a long token costs no more than a short one, and none is kept.
	// One that was renewed has the client of the one before, which sessions also has for each refresh token.
	credentials, sessions map[digest]*client
	seeds                 [2]maphash.Seed
	// anonymous makes the requests that name nobody, and never holds anything.
	anonymous *client
	// issuers has, for each value of a claim, the issuer of the first token that had it.
	issuers map[digest]digest
	doubts  identityDoubts
}

type digest [2]uint64

var (
	usualTokenFields = []string{"token", "access_token", "accessToken", "jwt"}
	personName       = regexp.MustCompile(`(?i)user|client|account|tenant|customer|email`)
)

// newIdentities reads a rule. The keys are those of the API's security schemes, which only "auto" uses.
func newIdentities(rule, tokenField string, keys ...string) (*identities, error) {
	ids := &identities{
		tokenFields: usualTokenFields, addresses: map[string]*client{}, credentials: map[digest]*client{},
		sessions: map[digest]*client{}, issuers: map[digest]digest{},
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
		for _, key := range keys {
			ids.keys = append(ids.keys, parseCarrier(key))
		}
	}
	credential, byAddress := strings.CutSuffix(rule, "+ip")
	ids.carrier = parseCarrier(credential)
	if credential != "token" &&
		(ids.name == "" || !slices.Contains([]string{"header", "cookie", "query", "field", "jwt"}, ids.kind)) {
		return nil, fmt.Errorf("unknown identity %q: use auto, ip, token, header:NAME, cookie:NAME, query:NAME, "+
			"field:NAME or jwt:CLAIM", rule)
	}
	ids.byAddress = byAddress
	ids.secret = ids.kind == "token" || ids.kind == "cookie" || httpmap.IsSecret(ids.name) ||
		(ids.kind == "header" || ids.kind == "query") && !personName.MatchString(ids.name)
	return ids, nil
}

// judged returns the client whose ids a request may use.
func (ids *identities) judged(e *httplog.Entry) *client {
	credential := ids.presented(e)
	if !ids.byAddress {
		return ids.ofCredential(credential)
	}
	if c := ids.credentials[ids.digest(credential)]; c != nil && c.Grants > 0 {
		c.presented = true
		return c
	}
	address := ids.ofAddress(e)
	ids.noteBorrowing(address, credential, e)
	return address
}

// appendRecipients appends the clients to which a response grants its ids.
func (ids *identities) appendRecipients(all []*client, e *httplog.Entry) []*client {
	issued, presented := ids.issued(e), ids.presented(e)
	var holder *client
	if len(issued) > 0 {
		holder = ids.ofCredential(issued)
		all = append(all, holder)
	}
	// A header may carry the issued token, or may name the user in its own way, so both get the ids. And outside a
	// login, what is called a token may well be something else, such as that of a payment card.
	if len(presented) > 0 &&
		(holder == nil || ids.kind == "header" || purposeOf(e, httpmap.RequestPath(e.URI)) != logsIn) {
		if c := ids.ofCredential(presented); c != holder {
			holder, c.presented = c, true
			all = append(all, c)
		}
	}
	if ids.byAddress {
		address := ids.ofAddress(e)
		ids.noteHolder(address, holder, e)
		all = append(all, address)
	}
	return all
}

// presented returns the credential that a request carries.
func (ids *identities) presented(e *httplog.Entry) []byte {
	credential := ids.inRequest(e)
	for i := 0; len(credential) == 0 && i < len(ids.keys); i++ {
		credential = ids.keys[i].inRequest(e)
	}
	switch {
	case isRedacted(credential):
		ids.doubts.redacted.note(e)
		return nil
	case ids.kind == "jwt":
		return ids.claim(credential)
	}
	return credential
}

// issued returns the credential that a response hands out, as a login does.
func (ids *identities) issued(e *httplog.Entry) []byte {
	var credential []byte
	switch {
	case ids.kind == "", ids.kind == "field", ids.kind == "query" && !ids.secret:
	case ids.kind == "cookie":
		credential = first(e.Cookie(true, ids.name))
	case ids.kind == "header" && !ids.secret:
		credential = e.FirstHeader(true, ids.name)
	default:
		credential = withoutScheme(jsonscan.FindString(e.Body(true), ids.tokenFields))
	}
	if len(credential) == 0 {
		credential = ids.issuedCookie(e)
	}
	switch {
	case isRedacted(credential):
		return nil
	case ids.kind == "jwt":
		return ids.claim(credential)
	}
	return credential
}

// issuedCookie returns the value that a response gives a cookie of the security schemes.
func (ids *identities) issuedCookie(e *httplog.Entry) []byte {
	for _, key := range ids.keys {
		if key.kind != "cookie" {
			continue
		}
		if value := first(e.Cookie(true, key.name)); value != nil {
			return value
		}
	}
	return nil
}

// claim returns the claim that names a token's user. Dots lead into objects. A name means something only to its
// issuer, so the same from a second issuer is another user's, unless it is an email address.
func (ids *identities) claim(token []byte) []byte {
	claims := claimsOf(token)
	name := jsonscan.Scalar(jsonscan.FindDotted(claims, ids.name))
	issuer := jsonscan.Scalar(jsonscan.Find(claims, "iss"))
	if len(name) == 0 || len(issuer) == 0 || bytes.Contains(name, []byte("@")) {
		return name
	}
	key, own := ids.digest(name), ids.digest(issuer)
	earlier, seen := ids.issuers[key]
	if !seen {
		ids.issuers[key] = own
	} else if earlier != own {
		ids.doubts.twoIssuers = true
		return slices.Concat(name, []byte(" of "), issuer)
	}
	return name
}

// followSession makes a credential that a response issues in exchange for another the same client's.
func (ids *identities) followSession(e *httplog.Entry) {
	if !ids.secret || ids.kind == "jwt" || ids.kind == "field" || outcomeOf(e.Status) == Refused {
		return
	}
	// Servers renew a session's cookie with any response.
	cookie := ids.issuedCookie(e)
	if ids.kind == "cookie" {
		cookie = ids.issued(e)
	}
	if len(cookie) == 0 && !mayRenew(e) {
		return
	}
	why := purposeOf(e, httpmap.RequestPath(e.URI))
	if why == ordinary && len(cookie) == 0 {
		return
	}
	issued := ids.issued(e)
	if len(issued) == 0 {
		return
	}
	var holder *client
	if why != logsIn {
		holder = ids.sessions[ids.digest(refreshToken(e, false))]
		if presented := ids.presented(e); holder == nil && len(presented) > 0 {
			holder = ids.ofCredential(presented)
		}
	}
	if key := ids.digest(issued); holder != nil && ids.credentials[key] == nil {
		ids.credentials[key] = holder
	}
	if len(cookie) > 0 && !isRedacted(cookie) && ids.credentials[ids.digest(cookie)] == nil {
		ids.credentials[ids.digest(cookie)] = ids.ofCredential(issued)
	}
	if token := refreshToken(e, true); len(token) > 0 {
		ids.sessions[ids.digest(token)] = ids.ofCredential(issued)
	}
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
		shown := httpmap.CanonicalID(string(credential))
		if ids.secret {
			shown = fingerprint(string(credential))
		} else if shown != string(credential) {
			ids.credentials[key] = ids.ofCredential([]byte(shown))
			return ids.credentials[key]
		}
		c = &client{ClientSummary: ClientSummary{Client: cmp.Or(ids.name, ids.kind) + " " + shown}}
		if !ids.forgetful || !ids.secret {
			ids.credentials[key] = c
		}
	}
	return c
}

// adopt gives a client a secret credential that has not been seen before, and reports whether it is one.
// A user's further tokens thus cost no more than their digests.
func (ids *identities) adopt(credential []byte, c *client) bool {
	key := ids.digest(credential)
	if len(credential) == 0 || !ids.secret || ids.credentials[key] != nil {
		return false
	}
	ids.credentials[key] = c
	return true
}

// checkedClients returns the summary of each client that a request was judged by.
func (ids *identities) checkedClients() []ClientSummary {
	all := []ClientSummary{}
	listed := map[*client]bool{}
	add := func(c *client) {
		if c.Checked > 0 && !listed[c] {
			listed[c] = true
			all = append(all, c.ClientSummary)
		}
	}
	add(ids.anonymous)
	for _, c := range ids.addresses {
		add(c)
	}
	for _, c := range ids.credentials {
		add(c)
	}
	return all
}
