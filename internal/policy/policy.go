// Package policy reads and writes ownership policies, which say whose an API's objects are and who may use them.
package policy

import "strings"

// Version is that of the format.
const Version = 1

// User is the naming in which the identity of a request is its caller's name.
const User = "user"

// Policy is the content of a policy file. A Note in it is written as a comment, and not read back.
type Policy struct {
	Identity     string
	IdentityLine int
	Trusted      []string
	// Caller has the rules that say which user a credential stands for.
	Caller  []NameRule
	Namings []Naming
	Kinds   []*Kind
	Note    string
	Closing string
}

// Rule is what all rules have: the operations that they apply to, and their place in the file.
type Rule struct {
	In   []Operation
	Line int
	Note string
}

// Operation is a method and a path, or an operationId.
type Operation struct {
	Name string
	Line int
	Note string
}

// Naming is one way to call users, such as by email address or by number.
type Naming struct {
	Name  string
	Rules []NameRule
}

// NameRule finds a name of the user that Of gives, or else of the caller. Like all values in a policy, these are
// runtime expressions.
type NameRule struct {
	Rule
	Name, Of string
}

// Kind is a kind of object.
type Kind struct {
	Name string
	// IDNames is the naming in which an id, or its first part, is the owner's name. It is empty if there is none.
	IDNames string
	Shown   []Showing
	Uses    []Use
	Line    int
	Note    string
}

// Showing is what the successful responses of some operations tell about the objects in them.
type Showing struct {
	Rule
	ID            []string
	Owner, Member *Person
	Parent        *Parent
	Public        *Mark
}

// Person is a user with a Name in some Naming. Without a name it is the caller.
type Person struct{ Naming, Name string }

// Parent is the object whose users another inherits.
type Parent struct {
	Kind string
	ID   []string
}

// Mark makes an object public if a field has one of some values, and private if it has another.
type Mark struct {
	Field  string
	Values []string
}

// Use says who may pass an object's id to some operations.
type Use struct {
	Rule
	Access Access
	// ID is empty for an operation's only path parameter. When, if set, limits the rule to requests with that value.
	ID   []string
	When string
}

// Access says who may use an object. Its values are keys in the file.
type Access string

// The kinds of access.
const (
	OwnerOnly    Access = "owner-only"
	Private      Access = "private"
	UnlessPublic Access = "private-unless-public"
	IfRefused    Access = "private-if-refused"
	Public       Access = "public"
)

// Accesses lists the kinds of access, strictest first.
var Accesses = []Access{OwnerOnly, Private, UnlessPublic, IfRefused, Public}

// responseBody may be left out before a pointer.
const responseBody = "$response.body#"

// InResponse reports whether a value comes from the response alone, so that the caller has not chosen it.
func InResponse(value string) bool { return !strings.Contains(value, "$request.") }

// Kind returns the kind of object with the name, or nil.
func (p *Policy) Kind(name string) *Kind {
	for _, k := range p.Kinds {
		if k.Name == name {
			return k
		}
	}
	return nil
}

// Has reports whether any rule for showing the kind passes a test.
func (k *Kind) Has(test func(Showing) bool) bool {
	for _, s := range k.Shown {
		if test(s) {
			return true
		}
	}
	return false
}
