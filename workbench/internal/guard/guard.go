// Package guard lets only the user's own window reach a server on loopback.
package guard

import (
	"crypto/rand"
	"crypto/subtle"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
)

// policy allows no scripts and styles, and no request to anywhere else.
const policy = "default-src 'none'; img-src 'self' data:; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// AllowCode lets one answer hold scripts and styles. It returns the nonce that they must carry.
func AllowCode(header http.Header) string {
	nonce := rand.Text()
	header.Set("Content-Security-Policy", policy+"; script-src 'nonce-"+nonce+"'; style-src 'nonce-"+nonce+"'")
	return nonce
}

// Guard serves a handler below a secret path. The secret is no cookie, since a browser sends those to every port.
type Guard struct {
	port, token string
	invitation  atomic.Pointer[string]
	inner       http.Handler
}

// New guards a handler that is served at a port of 127.0.0.1.
func New(port int, inner http.Handler) *Guard {
	g := &Guard{port: strconv.Itoa(port), token: rand.Text()}
	g.inner = http.StripPrefix("/"+g.token, inner)
	return g
}

// URL is the address of the handler's root.
func (g *Guard) URL() string { return g.below(g.token) }

// Invite returns an address that leads to [Guard.URL] once.
func (g *Guard) Invite() string {
	secret := rand.Text()
	g.invitation.Store(&secret)
	return g.below(secret)
}

func (g *Guard) below(secret string) string { return "http://127.0.0.1:" + g.port + "/" + secret + "/" }

func (g *Guard) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Content-Security-Policy", policy)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Referrer-Policy", "same-origin")
	header.Set("Cross-Origin-Opener-Policy", "same-origin")
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	header.Set("Cache-Control", "no-store")
	secret, _, hasSlash := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	switch {
	case !g.isOwnHost(r.Host):
		http.Error(w, "The workbench answers only at 127.0.0.1 and localhost.", http.StatusForbidden)
	case !isOwnOrigin(r):
		http.Error(w, "The workbench answers only its own pages.", http.StatusForbidden)
	case same(secret, g.token) && hasSlash:
		g.inner.ServeHTTP(w, r)
	case same(secret, g.token) || g.accept(secret):
		http.Redirect(w, r, "/"+g.token+"/", http.StatusSeeOther)
	default:
		http.Error(w, `Use the whole address that "cpnx open" printed. It changes with each start.`,
			http.StatusForbidden)
	}
}

// isOwnHost refuses a name that someone else has pointed at this machine.
func (g *Guard) isOwnHost(address string) bool {
	host, port, err := net.SplitHostPort(address)
	return err == nil && port == g.port && (host == "127.0.0.1" || host == "localhost")
}

// isOwnOrigin relies on browsers to name the page behind every request that can change something.
func isOwnOrigin(r *http.Request) bool {
	origin := r.Header.Get("Origin")
	reads := r.Method == http.MethodGet || r.Method == http.MethodHead
	return origin == "http://"+r.Host || origin == "" && reads
}

func (g *Guard) accept(secret string) bool {
	invitation := g.invitation.Load()
	return invitation != nil && same(secret, *invitation) && g.invitation.CompareAndSwap(invitation, nil)
}

func same(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }
