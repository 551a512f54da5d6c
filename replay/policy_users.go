package replay

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"

	"github.com/cpnx/cpnx/internal/httpmap"
	"github.com/cpnx/cpnx/internal/httpmap/httplog"
)

// policyIdentity returns the identity that the options name, or else the one of the policy, if there is any.
func policyIdentity(stored *httpmap.Policy, options Options) (string, error) {
	if stored == nil || options.Identity != "" && options.Identity != "auto" {
		return options.Identity, nil
	}
	if _, err := newIdentities(stored.Identity, ""); err != nil {
		return "", fmt.Errorf("line %d of the policy: %w", stored.IdentityLine, err)
	}
	return stored.Identity, nil
}

// user is a caller as a policy sees it.
type user struct {
	*client
	// name is empty for the anonymous caller, and for a credential that is still nameless.
	name     string
	nameless bool
	// number tells users apart, and is 0 until the net knows the name.
	number int
	// login is the name in a Basic credential. loginRead is set once the credential has been searched for one.
	login     string
	loginRead bool
}

// users tells who makes each request. An address never stands in for a credential: without one, a caller is anonymous.
type users struct {
	identities *identities
	// byName is nil unless it takes a response to say whose a credential is.
	byName map[string]*user
	// logins has the names that Basic credentials have taken, where no response says whose they are.
	logins map[string]bool
	// redacted makes the requests whose credential the logger hid. They are not anonymous, and cannot be judged.
	redacted *client
}

func newUsers(ids *identities, identified bool) *users {
	u := &users{identities: ids, logins: map[string]bool{}, redacted: &client{}}
	ids.anonymous.user = &user{client: ids.anonymous}
	u.redacted.user = &user{client: u.redacted, nameless: true}
	if identified {
		u.byName = map[string]*user{}
	}
	return u
}

// of returns who makes a request. A credential that the server turns down is not the user's whom it names.
func (u *users) of(e *httplog.Entry) *user {
	holder := u.holderOf(e)
	if u.identities.kind != "token" || e.Status == http.StatusUnauthorized {
		return holder
	}
	if !holder.loginRead && holder.client != u.identities.anonymous && holder.client != u.redacted {
		holder = u.readLogin(holder, e)
	}
	return u.known(holder)
}

// readLogin notes the name in a Basic credential. Some APIs have one name for all and a key as the password, so
// unless responses show who the users are, only the first credential with a name gets it.
func (u *users) readLogin(holder *user, e *httplog.Entry) *user {
	holder.loginRead = true
	holder.login = basicLogin(e.Authorization())
	if u.byName != nil || !isPlainLogin(holder.login) || u.logins[holder.login] {
		return holder
	}
	u.logins[holder.login] = true
	holder.Client = "user " + holder.login
	holder.client.user = &user{client: holder.client, name: holder.login, loginRead: true}
	return holder.client.user
}

// known returns the user whom a nameless credential logs in as, if a response has shown that there is such a user.
func (u *users) known(holder *user) *user {
	if holder.nameless {
		return cmp.Or(u.byName[holder.login], holder)
	}
	return holder
}

func (u *users) holderOf(e *httplog.Entry) *user {
	if u.identities.kind == "" {
		return u.ofClient(u.identities.ofAddress(e))
	}
	ids := u.identities
	credential := ids.presented(e)
	if t := ids.doubts.redacted; t.count > 0 && t.last == e.Line && t.lastURI == e.URI {
		return u.redacted.user
	}
	// One credential at several addresses is a sign that users have collapsed.
	const enoughAddresses = 3
	if len(ids.credentials) <= 1 && len(ids.addresses) < enoughAddresses && len(credential) > 0 {
		ids.ofAddress(e)
	}
	return u.ofClient(ids.ofCredential(credential))
}

// issuedTo returns the caller of the credential that a response hands out, or the anonymous one.
func (u *users) issuedTo(e *httplog.Entry) *user {
	return u.ofClient(u.identities.ofCredential(u.identities.issued(e)))
}

func (u *users) ofClient(c *client) *user {
	if c.user == nil {
		c.user = &user{client: c, nameless: u.byName != nil}
		if !c.user.nameless {
			c.user.name = u.nameOf(c)
		}
	}
	return c.user
}

// nameOf returns a client's name without the kind of its credential.
func (u *users) nameOf(c *client) string {
	if _, name, ok := strings.Cut(c.Client, " "); ok && u.identities.kind != "" {
		return name
	}
	return c.Client
}

// identify names the credential that an exchange issues, or else the one that it presents.
func (u *users) identify(e *httplog.Entry, name string) {
	issued := u.identities.issued(e)
	if known := u.byName[name]; known != nil && u.identities.adopt(issued, known.client) {
		return
	}
	holder := u.ofClient(u.identities.ofCredential(issued))
	if holder.client == u.identities.anonymous {
		holder = u.holderOf(e)
	}
	if name == "" || !holder.nameless || holder.client == u.redacted {
		return
	}
	c := holder.client
	if u.byName[name] == nil {
		c.Client = "user " + name
		u.byName[name] = &user{client: c, name: name}
	}
	c.user = u.byName[name]
}
