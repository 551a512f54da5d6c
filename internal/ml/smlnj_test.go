package ml_test

import (
	"flag"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/syntax"
)

// smlPrelude makes SML/NJ print whole values on one line, and append lists as CPN ML does.
const smlPrelude = `Control.Print.printDepth := 999; Control.Print.printLength := 9999; Control.Print.stringDepth := 9999;
Control.Print.linewidth := 999999; Control.Print.intinfDepth := 9999; val ^^ = op @; infixr 5 ^^;
fun tryLine text = (print "<<next>>\n"; Backend.Interact.useStream (TextIO.openString text)) handle _ => print "uncaught exception Unknown";
`

var (
	smlValue  = regexp.MustCompile(`(?m)^[-= ]*val it = (.*) : .*$`)
	smlRaised = regexp.MustCompile(`uncaught exception (\w+)`)
)

// askSML returns the lines with the outcomes that SML/NJ gives. CPN Tools is built on the same version, 110.79.
func askSML(t *testing.T, lines []line) []line {
	if _, err := exec.LookPath("sml"); err != nil && os.Getenv("CI") == "" {
		t.Skip("sml is not installed")
	}
	var texts []string
	for _, l := range lines {
		if l.expression {
			l.text = "(" + l.text + `) handle e => (print ("uncaught exception " ^ exnName e ^ " "); raise e)`
		}
		texts = append(texts, syntax.Quote(l.text+";"))
	}
	command := exec.CommandContext(t.Context(), "sml")
	command.Stdin = strings.NewReader(smlPrelude + "List.app tryLine [" + strings.Join(texts, ",\n") + `, "valOf Int.precision;"];`)
	output, err := command.Output()
	answers := strings.Split(string(output), "<<next>>")
	if err != nil || len(answers) != len(lines)+2 {
		t.Fatalf("sml gave %d answers to %d lines: %v\n%s", len(answers)-2, len(lines), err, answers[len(answers)-1])
	}
	if !strings.Contains(answers[len(lines)+1], "val it = 31 ") {
		t.Skip("this SML/NJ does not have the 31-bit int of CPN Tools")
	}
	answered := make([]line, len(lines))
	for i, l := range lines {
		switch answer := answers[i+1]; {
		case strings.Contains(answer, "Error:"):
			l.outcome = "error " + answer[strings.Index(answer, "Error:"):]
		case smlRaised.MatchString(answer):
			l.outcome = "raises " + smlRaised.FindStringSubmatch(answer)[1]
		case l.expression && smlValue.MatchString(answer):
			l.outcome = smlValue.FindStringSubmatch(answer)[1]
		default:
			l.outcome = ""
		}
		answered[i] = l
	}
	return answered
}

func TestCasesAgreeWithSML(t *testing.T) {
	eachCaseFile(t, "sml/*.txt", func(t *testing.T, lines []line) {
		for i, answer := range askSML(t, lines) {
			l := lines[i]
			bothFail := l.expression && strings.HasPrefix(answer.outcome, "error") && strings.HasPrefix(l.outcome, "error") || !l.expression && answer.outcome != "" && l.outcome != ""
			if answer.outcome != l.outcome && !bothFail {
				t.Errorf("line %d: %s\nSML/NJ gives %s\nthe file has %s", l.number, l.text, answer.outcome, l.outcome)
			}
		}
	})
}

var programs = flag.Int("programs", 40, "how many generated programs to hold against SML/NJ")

func TestGeneratedProgramsAgreeWithSML(t *testing.T) {
	var lines []line
	for seed := range *programs {
		lines = append(lines, line{number: seed, text: newGenerator(seed).program(), expression: true})
	}
	lines = append([]line{{text: generatorPrelude}}, lines...)
	answered := askSML(t, lines)
	for _, l := range answered {
		if strings.HasPrefix(l.outcome, "error") {
			t.Fatalf("SML/NJ gives %.300s\nfor %s", l.outcome, l.text)
		}
	}
	runCases(t, ml.Options{}, answered)
}
