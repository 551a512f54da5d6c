package replay

type (
	sarifRule struct {
		ID               Kind                `json:"id"`
		Name             string              `json:"name"`
		ShortDescription sarifText           `json:"shortDescription"`
		FullDescription  sarifText           `json:"fullDescription"`
		Help             sarifText           `json:"help"`
		Properties       sarifRuleProperties `json:"properties"`
	}
	// sarifRuleProperties are those by which GitHub ranks and filters alerts.
	sarifRuleProperties struct {
		Tags     []string `json:"tags"`
		Severity string   `json:"security-severity"`
	}
)

var sarifTags = []string{"security", "external/cwe/cwe-639"}

var sarifRules = []sarifRule{
	{
		ID: DataFlow, Name: "BrokenObjectLevelAuthorization",
		ShortDescription: sarifText{"Broken object level authorization (CWE-639)"},
		FullDescription: sarifText{"A client asked for an object that belongs to somebody else, or for an id other " +
			"than those that it was handed. If the server did not refuse, the operation lacks a check."},
		Help: sarifText{"Look at the status in the message. If the request succeeded, make the operation check that " +
			"the caller may use the object, for every id in its path, query and body. If it was refused, the check " +
			"held, and somebody may be probing. If the client does have the right, say so in the policy or the " +
			"links, or accept the finding with cpnx replay --write-baseline."},
		Properties: sarifRuleProperties{sarifTags, "8.1"},
	},
	{
		ID: ControlFlow, Name: "UnprovenAccess",
		ShortDescription: sarifText{"A client's right to an object is not shown in the log"},
		FullDescription: sarifText{"A client asked for an id before it was handed any, or for an object whose other " +
			"users the log has not shown. This is no proof of an attack."},
		Help: sarifText{"The client may have logged in, or have been given access, before the log starts. Replay a " +
			"log that starts earlier. If the finding stays, check who may use the object."},
		Properties: sarifRuleProperties{sarifTags, "2.0"},
	},
}
