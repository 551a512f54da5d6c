package mlname

import (
	_ "embed"
	"strings"
)

// toolPrefix starts the names in the code that CPN Tools generates.
const toolPrefix = "CPN'"

// What cpnx declares for the sake of CPN Tools alone.
const (
	// Nothing goes with a comment, which alone is "Not a declaration" there.
	Nothing = "val _ = ();"
	// FusedUnit stands for UNIT on fusion places, since the editor sends the simulator no colour set for those.
	FusedUnit            = "FUSED_UNIT"
	FusedUnitDeclaration = "colset " + FusedUnit + " = UNIT;"
)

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
	// The simulator refuses a declaration of these, even as the label of a record colour set.
	reserved = set(`not o ref print int bool real unit string true false NONE SOME empty color colset action all
		colorset declare globref index input list output product record subset by var time step ms tms Node Arc Scc
		size Impartial Fair Just No_Fairness EntireGraph NoLimit`)
	// The editor's source reserves these too, but files exist that declare some of them.
	editorReserved = set(`definetime enumerate instref len no pageref same sort start untimed Array Array2 BinIO Bool
		BoolArray BoolArray2 BoolVector Byte Char CharArray CharArray2 CharVector CommandLine Date FixedInt General
		IEEEReal IO ImperativeIO InfInt Int Int8 IntArray IntArray2 IntVector LargeInt LargeReal LargeWord List
		ListPair Math OS Option PackRealBig PackRealLittle Position Posix PrimIO Real RealArray RealArray2 RealVector
		StreamIO String StringCvt Substring SysWord TextIO Time Timer Unix Vector WideChar WideCharArray
		WideCharArray2 WideCharVector WideString WideSubstring Word Word8 Word8Array Word8Array2 Word8Vector`)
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
	switch {
	case reserved[name]:
		return false
	case role == Field:
		return !isInfix(name)
	case editorReserved[name]:
		return false
	case role == ColorSet:
		return !modules[name] && !values[name] && !BreaksStateSpace(name, role)
	}
	// The editor takes the arc inscription "expr" for an empty one.
	return name != "expr" && !values[name] && !BreaksStateSpace(name, role)
}

// IsReserved reports whether CPN Tools' simulator refuses to declare name, in any role.
func IsReserved(name string) bool { return reserved[name] }

func isInfix(name string) bool {
	return name == "o" || name == "div" || name == "mod" || name == "before"
}

// BreaksStateSpace reports whether declaring name in the role keeps CPN Tools' state space tool from starting.
// For a constructor, that is certain only if it takes an argument.
func BreaksStateSpace(name string, role Role) bool {
	return role == Constructor && stateSpace[name] || role == ColorSet && (name == "TI" || name == "Output")
}
