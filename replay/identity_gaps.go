package replay

import (
	"fmt"

	"github.com/cpnx/cpnx/internal/httpmap"
	"github.com/cpnx/cpnx/internal/httpmap/httplog"
)

// identityDoubts are the signs that several users were taken for one client.
type identityDoubts struct {
	redacted tally
	// borrowed counts the requests that were judged by an address at which somebody else had been given ids, and
	// hint is the identity that would have told the first one's user apart.
	borrowed tally
	hint     string
	// unissued counts those with an unknown credential, at an address whose one login has not been seen in use.
	// That is how a log looks that misses a renewal.
	unissued   tally
	twoIssuers bool
}

// sharing is about who was given ids at an address: the first who could be told from others, and whether there were
// more. A user is told by the client of a credential, or else by the digest of a mark such as a session cookie.
type sharing struct {
	holder  *client
	mark    digest
	several bool
}

func (ids *identities) noteHolder(address, holder *client, e *httplog.Entry) {
	now := sharing{holder: holder}
	if holder == nil {
		now.mark, _ = ids.markOf(e)
	}
	switch known := &address.sharing; {
	case now == sharing{}:
	case *known == sharing{}:
		*known = now
	case *known != now:
		known.several = true
	}
}

// noteBorrowing is told of each request that is judged by its address.
func (ids *identities) noteBorrowing(address *client, credential []byte, e *httplog.Entry) {
	known := address.sharing
	if known == (sharing{}) || ids.kind == "" {
		return
	}
	hint := ids.kind
	if ids.name != "" {
		hint += ":" + ids.name
	}
	if len(credential) == 0 {
		var mark digest
		mark, hint = ids.markOf(e)
		if hint == "" || !known.several && (known.holder != nil || known.mark == mark) {
			return
		}
	} else if !known.several && known.holder != nil && !known.holder.presented {
		ids.doubts.unissued.note(e)
		return
	}
	if ids.doubts.borrowed.count == 0 {
		ids.doubts.hint = hint
	}
	ids.doubts.borrowed.note(e)
}

// markOf returns the digest of what seems to tell a request's user from others, with the identity that would use it.
func (ids *identities) markOf(e *httplog.Entry) (mark digest, identity string) {
	for _, cookie := range e.Cookies(false) {
		if mentions(cookie.Name, "sid", "sess", "auth", "token", "jwt", "login", "user", "identity") &&
			!mentions(cookie.Name, "srf") {
			return ids.digest([]byte(cookie.Value)), "cookie:" + cookie.Name
		}
	}
	names := e.HeaderNames()
	for _, fits := range []func(string) bool{
		func(name string) bool { return httpmap.IsSecret(name) && !mentions(name, "srf", "cookie") },
		func(name string) bool { return mentions(name, "forwardedfor", "realip", "connectingip", "clientip") },
	} {
		for _, name := range names {
			if !fits(name) {
				continue
			}
			if value := withoutScheme(e.FirstHeader(false, name)); len(value) > 0 {
				return ids.digest(value), "header:" + name
			}
		}
	}
	return digest{}, ""
}

// tellIdentityGaps says where the users of a log may have been taken for one another.
func (r *replayer) tellIdentityGaps() {
	ids := r.identities
	if t := ids.doubts.redacted; t.count > 0 {
		r.undecided("the credential is redacted in %s, so its users cannot be told apart; log a digest of it, or name "+
			"the user with --identity field:NAME", t)
	}
	if t := ids.doubts.borrowed; t.count > 0 {
		r.undecided("users who share an address, as behind a proxy, were taken for one client in %s; tell them apart "+
			"with --identity %s, and see that --token-field names the field in which a login issues a token",
			t, shown(ids.doubts.hint))
	}
	if t := ids.doubts.unissued; t.count > 0 {
		r.warn("the credential of %s was not issued in the log, and is taken for that of the one user who logged in "+
			"at its address; --identity token judges it alone", t)
	}
	if ids.doubts.twoIssuers {
		r.warn("tokens of two issuers have the same %s, and are taken for those of two users", ids.name)
	}
	shared := 0
	for _, c := range ids.addresses {
		if c.sharing.several && c.Checked > 0 {
			shared++
		}
	}
	const manyAddresses = 3
	switch unknown := ids.addresses[""]; {
	case len(ids.credentials) == 1 && len(ids.addresses) >= manyAddresses && len(r.result.Clients) == 1:
		r.undecided("all requests from %d addresses have one credential, as when a gateway or a logger replaces it, "+
			"so they are one client; say who they are with --identity", len(ids.addresses))
	case unknown != nil && unknown.Checked > 0:
		r.undecided("entries without an address count as one client; name the field with --field ip=NAME")
	case shared > 0 && ids.doubts.borrowed.count == 0:
		r.warn("%s had several sessions, which count as one client where a request is judged by its address",
			countOf(shared, "address", "addresses"))
	case len(r.result.Clients) == 1 && len(ids.addresses) <= 1 && len(ids.credentials) <= 1:
		r.warn("the whole log is one client; if it has several users, as behind a proxy, tell them apart with " +
			"--identity or --field ip=NAME")
	}
}

func countOf(n int, one, several string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprint(n, " ", several)
}
