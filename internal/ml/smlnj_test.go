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
	command.Stdin = strings.NewReader(smlPrelude + "List.app tryLine [" + strings.Join(texts, ",\n") +
		`, "valOf Int.precision;"];`)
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
		case !l.expression && strings.Contains(answer, "uncaught exception Unknown"):
			l.outcome = "error" // it raised an exception, or the compiler did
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
			bothFail := l.expression && strings.HasPrefix(answer.outcome, "error") &&
				strings.HasPrefix(l.outcome, "error") || !l.expression && answer.outcome != "" && l.outcome != ""
			if answer.outcome != l.outcome && !bothFail {
				t.Errorf("line %d: %s\nSML/NJ gives %s\nthe file has %s", l.number, l.text, answer.outcome, l.outcome)
			}
		}
	})
}

var programs = flag.Int("programs", 40, "how many generated programs to hold against SML/NJ")

// Whatever a fault does to a program, both must refuse it, or both give the same result.
func TestFaultyProgramsAgreeWithSML(t *testing.T) {
	lines := []line{{text: generatorPrelude}}
	for seed := range *programs * 3 {
		lines = append(lines, newGenerator(seed).faultyProgram(seed)...)
	}
	answered, refused := askSML(t, lines), 0
	env := ml.NewEnv(t.Context(), ml.Options{})
	// Within a structure, Standard ML lets later code settle the type of ref []. SML/NJ makes it a dummy at once.
	hasDummy := map[int]bool{}
	for i, l := range answered {
		hasDummy[l.number] = hasDummy[l.number] || strings.Contains(l.outcome, "?.X")
		if strings.HasPrefix(l.outcome, "error") {
			l.outcome = "error"
			refused++
		}
		if got := verdict(t, env, l); got != l.outcome && !hasDummy[l.number] {
			t.Errorf("%s\n got %s\nSML/NJ gives %.300s", programUpTo(lines, i), got, answered[i].outcome)
		}
	}
	t.Logf("SML/NJ refuses %d of %d lines", refused, len(lines))
	if refused < len(lines)/20 || refused > len(lines)/2 {
		t.Error("the faults are too few or too many to tell much")
	}
}

func programUpTo(lines []line, last int) (text string) {
	for i := last; i > 0 && lines[i].number == lines[last].number; i-- {
		text = "\n" + lines[i].text + text
	}
	return text
}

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
