package transform

import (
	"slices"

	"github.com/cpnx/cpnx/internal/httpmap"
	"github.com/cpnx/cpnx/internal/policy"
)

// The places in the net of a policy, beside those that httpmap names.
const (
	namesPlace     = "Names"
	trustedPlace   = "Trusted"
	rightsPlace    = "Rights"
	listsPlace     = "Listed_callers"
	rostersPlace   = "Listed_objects"
	parentsPlace   = "Parents"
	newParentPlace = "New_parent"
	marksPlace     = "Marks"
	newMarkPlace   = "New_mark"
	askedPlace     = "Asked"
	strangersPlace = "Strangers"
	verdictPlace   = "Verdict"
	roundPlace     = "Round"
	responsesPlace = "Responses"
	requestsPlace  = "Requests"
	callersPlace   = "Callers"
)

var policyColorSets = map[string]string{
	httpmap.EntryPlace: "ENTRY", namesPlace: "NAMED", trustedPlace: "CLIENT", rightsPlace: "RIGHT",
	listsPlace: "LISTED", rostersPlace: "LISTED",
	parentsPlace: "NESTED", newParentPlace: "NESTED", marksPlace: "MARKED",
	newMarkPlace: "MARKED", askedPlace: "ASKED", strangersPlace: "STRANGER", verdictPlace: "WEIGHED",
	httpmap.AttacksPlace: "FINDING", httpmap.DoubtsPlace: "FINDING", httpmap.UnknownPlace: "FINDING",
	roundPlace: "ISSUED_ROUND", responsesPlace: "ISSUED", requestsPlace: "ISSUED", callersPlace: "ISSUED_CALLERS",
}

var policyMarkings = map[string]string{
	trustedPlace: "trusted", responsesPlace: "responses", requestsPlace: "requests", callersPlace: "1`callers",
}

var policyTypes = []string{
	"UNIT = unit", "BOOL = bool", "NUMBER = int", "TEXT = string", "CLIENT = string", "KIND = string", "ID = string",
	"NAMING = string",
	"ROLE = with owner | member",
	"ACCESS = with ownerOnly | private | unlessPublic | ifRefused",
	"ENTRY = product TEXT * NUMBER * CLIENT * ID * TEXT",
	"NAMED = product CLIENT * NAMING * TEXT",
	"RIGHT = product KIND * ID * ROLE * NAMING * TEXT * NUMBER",
	"LISTED = product KIND * TEXT",
	"NESTED = product KIND * ID * KIND * ID",
	"MARKED = product KIND * ID * BOOL",
	"INQUIRY = record entry:NUMBER * needs:ACCESS * refused:BOOL *\n" +
		"  listed:BOOL * doubt:BOOL * height:NUMBER * whose:RIGHT",
	"ASKED = product CLIENT * KIND * ID * INQUIRY",
	"STRANGER = product CLIENT * NAMING * TEXT * INQUIRY",
	"WEIGHED = product CLIENT * INQUIRY",
	"FINDING = product NUMBER * CLIENT * RIGHT",
	"ISSUED = ENTRY", "ISSUED_ROUND = int", "ISSUED_CALLERS = list ENTRY",
}

var policyVariables = []string{
	"n, m : NUMBER", "c, u : CLIENT", "k, pk, oldKind : KIND", "id, pid, oldId : ID", "naming : NAMING",
	"v, other : TEXT", "role : ROLE", "public, was : BOOL", "q : INQUIRY", "e : ENTRY", "es : ISSUED_CALLERS",
}

// policyFunctions use shared, nested and owned, which list the kinds that have member lists, parents and owners.
var policyFunctions = []string{
	`val nobody : RIGHT = ("","",owner,"","",0);`,
	`fun ask (n, access, answer) : INQUIRY =
  {entry=n, needs=access, refused=(answer = "` + httpmap.Refused + `"),
   listed=false, doubt=false, height=0, whose=nobody};`,
	`fun known (q : INQUIRY) = #whose q <> nobody;`,
	`fun closed (q : INQUIRY) = #needs q = ownerOnly orelse #needs q = private;`,
	`fun enough (q : INQUIRY, role) = role = owner orelse #needs q <> ownerOnly;`,
	`(* The caller may be a member whom no list has shown yet. *)
fun unlisted (q : INQUIRY, k) =
  #needs q <> ownerOnly andalso not (#listed q) andalso mem shared k;`,
	`fun climb (q : INQUIRY, k) : INQUIRY =
  {entry= #entry q, needs= #needs q, refused= #refused q, listed=false,
   doubt= #doubt q orelse unlisted (q, k), height= #height q + 1, whose= #whose q};`,
	`(* An object whose parent is not known may have users who are not known. *)
fun stranger (c, k, id, q : INQUIRY) : STRANGER =
  (c, #4 (#whose q), #5 (#whose q), INQUIRY.set_doubt q (#doubt q orelse
    id <> "" andalso (unlisted (q, k) orelse mem nested k)));`,
	`fun isAttack (c, q : INQUIRY) =
  if #refused q then known q
  else closed q andalso (c = "" orelse known q andalso not (#doubt q));`,
	`fun finding (c, q : INQUIRY) : FINDING = (#entry q, c, #whose q);`,
}

// ruleTransition is a transition of the rule that all policies share. It takes one token, and may read and give more.
type ruleTransition struct {
	page, name, priority, guard string
	takes, reads, gives         []arcTo
	// needs is the place that must be in the net for the transition to be of use, if there is one.
	needs string
}

// ownershipRule returns the transitions that judge a request. One of better priority goes first, so a later one
// knows that the earlier could not fire: that is how the net tests for the absence of a token.
//
// No pattern here has a constant, and no guard is an equation for a variable. The engine would start its search for a
// binding there, among all objects, and not at the one request.
func ownershipRule() []ruleTransition {
	return slices.Concat(allowing(), inquiring(), judging(), updating())
}

var takesAsked = []arcTo{{askedPlace, "(c,k,id,q)"}}

func allowing() []ruleTransition {
	all := []ruleTransition{{
		name: "Rightful_user", guard: "enough (q, role)",
		reads: []arcTo{{namesPlace, "(c,naming,v)"}, {rightsPlace, "(k,id,role,naming,v,m)"}},
	}, {
		name: httpmap.PublicObject, guard: "#needs q = unlessPublic, public", needs: newMarkPlace,
		reads: []arcTo{{marksPlace, "(k,id,public)"}},
	}, {
		name: "Not_refused", guard: "#needs q = ifRefused, not (#refused q)",
	}, {
		name: "Trusted_user", reads: []arcTo{{trustedPlace, "c"}},
	}}
	for i := range all {
		all[i].page, all[i].priority = "Allow", "100"
		all[i].takes = takesAsked
	}
	return all
}

func inquiring() []ruleTransition {
	goOn := func(q string) []arcTo { return []arcTo{{askedPlace, "(c,k,id," + q + ")"}} }
	all := []ruleTransition{{
		name: "Private_object", priority: "200", guard: "#needs q = unlessPublic, not public", needs: newMarkPlace,
		reads: []arcTo{{marksPlace, "(k,id,public)"}}, gives: goOn("INQUIRY.set_needs q private"),
	}, {
		name: "Find_owner", priority: "300", guard: "not (known q), role <> member",
		reads: []arcTo{{rightsPlace, "(k,id,role,naming,v,m)"}},
		gives: goOn("INQUIRY.set_whose q\n(k,id,role,naming,v,m)"),
	}, {
		// The caller may be the owner, but not if the caller is not even a member.
		name: httpmap.NoOwner, priority: "310", guard: "#needs q = ownerOnly, not (known q),\nmem owned k",
		gives: goOn("INQUIRY.set_needs q private"),
	}, {
		name: "Find_member", priority: "320", guard: "not (known q), enough (q, role)",
		reads: []arcTo{{rightsPlace, "(k,id,role,naming,v,m)"}},
		gives: goOn("INQUIRY.set_whose q\n(k,id,role,naming,v,m)"),
	}, {
		name: "Caller_listed", priority: "400", guard: "unlisted (q, k)", needs: listsPlace,
		reads: []arcTo{{listsPlace, "(k,c)"}}, gives: goOn("INQUIRY.set_listed q true"),
	}, {
		name: "Members_listed", priority: "410", guard: "unlisted (q, k)", needs: rostersPlace,
		reads: []arcTo{{rostersPlace, "(k,id)"}}, gives: goOn("INQUIRY.set_listed q true"),
	}, {
		name: httpmap.AskParent, priority: "500", guard: "#height q < 32", needs: newParentPlace,
		reads: []arcTo{{parentsPlace, "(k,id,pk,pid)"}}, gives: []arcTo{{askedPlace, "(c,pk,pid,climb (q, k))"}},
	}, {
		name: "No_right", priority: "600", gives: []arcTo{{strangersPlace, "stranger (c, k, id, q)"}},
	}}
	for i := range all {
		all[i].page, all[i].takes = "Inquire", takesAsked
	}
	return all
}

func judging() []ruleTransition {
	stranger, verdict := []arcTo{{strangersPlace, "(c,naming,v,q)"}}, []arcTo{{verdictPlace, "(c,q)"}}
	finding := func(place string) []arcTo { return []arcTo{{place, "finding (c, q)"}} }
	all := []ruleTransition{{
		name: "Name_is_anothers", priority: "700", takes: stranger, reads: []arcTo{{namesPlace, "(u,naming,v)"}},
		gives: []arcTo{{verdictPlace, "(c,INQUIRY.set_whose q\n" +
			`(RIGHT.set_4 (RIGHT.set_5 (#whose q) u) "` + policy.User + `"))`}},
	}, {
		name: "Caller_has_another_name", priority: "710", takes: stranger,
		reads: []arcTo{{namesPlace, "(c,naming,other)"}}, gives: verdict,
	}, {
		name: "Names_unknown", priority: "720", takes: stranger,
		gives: []arcTo{{verdictPlace, "(c,if c = \"\" then q\nelse INQUIRY.set_whose q nobody)"}},
	}, {
		name: "Attack", priority: "800", guard: "isAttack (c, q)", takes: verdict, gives: finding(httpmap.AttacksPlace),
	}, {
		name: "Doubt", priority: "810", guard: "known q, closed q", takes: verdict, gives: finding(httpmap.DoubtsPlace),
	}, {
		name: "Cannot_tell", priority: "820", takes: verdict, gives: finding(httpmap.UnknownPlace),
	}}
	for i := range all {
		all[i].page = "Judge"
	}
	return all
}

// updating keeps the latest parent and mark of each object.
func updating() []ruleTransition {
	const page, parent, mark = "Update", "(k,id,pk,pid)", "(k,id,public)"
	return []ruleTransition{{
		page: page, name: "Move", priority: "10", needs: newParentPlace,
		takes: []arcTo{{newParentPlace, parent}, {parentsPlace, "(k,id,oldKind,oldId)"}},
		gives: []arcTo{{parentsPlace, parent}},
	}, {
		page: page, name: "First_parent", priority: "20", needs: newParentPlace,
		takes: []arcTo{{newParentPlace, parent}}, gives: []arcTo{{parentsPlace, parent}},
	}, {
		page: page, name: "Change_mark", priority: "10", needs: newMarkPlace,
		takes: []arcTo{{newMarkPlace, mark}, {marksPlace, "(k,id,was)"}}, gives: []arcTo{{marksPlace, mark}},
	}, {
		page: page, name: "First_mark", priority: "20", needs: newMarkPlace,
		takes: []arcTo{{newMarkPlace, mark}}, gives: []arcTo{{marksPlace, mark}},
	}}
}

// serverPage is the page that stands for the log.
const serverPage = "Server"

// serving plays a short log in a simulation: the callers arrive, get a few responses, and one of them asks.
func serving() []ruleTransition {
	const last = "10000"
	round := []arcTo{{roundPlace, "n"}}
	return []ruleTransition{{
		page: serverPage, name: "Arrive", priority: last,
		takes: []arcTo{{callersPlace, "es"}}, gives: []arcTo{{httpmap.EntryPlace, "es"}, {roundPlace, "rounds"}},
	}, {
		page: serverPage, name: "Respond", priority: last, guard: "n > 0", takes: round,
		reads: []arcTo{{responsesPlace, "e"}}, gives: []arcTo{{httpmap.EntryPlace, "e"}, {roundPlace, "n - 1"}},
	}, {
		page: serverPage, name: "Request", priority: last, takes: round,
		reads: []arcTo{{requestsPlace, "e"}}, gives: []arcTo{{httpmap.EntryPlace, "e"}},
	}}
}
