package mlname

import (
	_ "embed"
	"strings"
)

// toolPrefix starts the names in the code that CPN Tools generates.
const toolPrefix = "CPN'"

// The names that CPN Tools 4.0 has in use.
var (
	//go:embed values.txt
	topLevelValues string
	//go:embed modules.txt
	topLevelModules string // structures and types
	//go:embed statespace.txt
	stateSpaceVariables string

	values     = set(topLevelValues)
	modules    = set(topLevelModules)
	stateSpace = set(stateSpaceVariables)
	keywords   = set(`abstype and andalso as case datatype do else end eqtype exception fn fun functor funsig handle if
		in include infix infixr let local nonfix of op open orelse raise rec sharing sig signature struct structure
		then type val where while with withtype
		action alias bool by channel color colset declare globref index input int intinf list ms msvar output product
		real record string subset time timed union unit use var`)
)

func set(words string) map[string]bool {
	members := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		members[word] = true
	}
	return members
}

// Safe reports whether name is an identifier that can be declared in the role without hiding or breaking any part
// of CPN Tools.
func Safe(name string, role Role) bool {
	if name == "" || Identifier(name, "x") != name || keywords[name] || strings.HasPrefix(name, toolPrefix) {
		return false
	}
	switch role {
	case Field:
		return !isInfix(name)
	case ColorSet:
		return !modules[name] && !values[name] && !BreaksStateSpace(name, role)
	}
	// The editor takes the arc inscription "expr" for an empty one.
	return name != "expr" && !values[name] && !BreaksStateSpace(name, role)
}

func isInfix(name string) bool {
	return name == "o" || name == "div" || name == "mod" || name == "before"
}

// BreaksStateSpace reports whether declaring name in the role keeps CPN Tools' state space tool from starting.
// For a constructor, that is certain only if it takes an argument.
func BreaksStateSpace(name string, role Role) bool {
	return role == Constructor && stateSpace[name] || role == ColorSet && (name == "TI" || name == "Output")
}
