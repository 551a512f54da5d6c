package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/sebdah/goldie/v2"
	"github.com/urfave/cli/v2"
)

const root = "../.."

var (
	codeBlock = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")
	savedAs   = regexp.MustCompile(`^\(\* (\S+\.cpnx)`)
	exitNote  = regexp.MustCompile(`# exit (\d)`)
	link      = regexp.MustCompile(`\]\(([^)#:]+)[)#]`)
)

func manualPages(t *testing.T) map[string]string {
	paths, err := filepath.Glob(root + "/docs/*.md")
	if err != nil {
		t.Fatal(err)
	}
	pages := map[string]string{}
	for _, path := range append(paths, root+"/README.md", root+"/CONTRIBUTING.md") {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		pages[path] = string(text)
	}
	return pages
}

// scriptOf makes a test of a page. It runs each cpnx line of an sh block, which must exit with 0 or as its comment
// says. Each line of a text block that follows must be in the output of the last command, but for "...".
// A cpnx block that starts with a comment is saved under the name in it.
func scriptOf(page string) string {
	var script, files strings.Builder
	ran := false
	for b, block := range codeBlock.FindAllStringSubmatch(page, -1) {
		if name := savedAs.FindStringSubmatch(block[2]); block[1] == "cpnx" && name != nil {
			fmt.Fprintf(&script, "cp block%d %s\n", b, name[1])
			fmt.Fprintf(&files, "-- block%d --\n%s", b, block[2])
		}
		for i, line := range strings.Split(strings.TrimSpace(strings.ReplaceAll(block[2], "\\\n", "")), "\n") {
			switch line = strings.TrimSpace(line); {
			case block[1] == "sh" && strings.HasPrefix(line, "cpnx "):
				code := "0"
				if note := exitNote.FindStringSubmatch(line); note != nil {
					code = note[1]
				}
				fmt.Fprintf(&script, "exits %s bash -o pipefail line%d-%d.sh\n", code, b, i)
				fmt.Fprintf(&files, "-- line%d-%d.sh --\nexec 2>&1\n%s\n", b, i, line)
				ran = true
			case block[1] == "text" && ran && line != "...":
				fmt.Fprintf(&script, "stdout '%s'\n", strings.ReplaceAll(regexp.QuoteMeta(line), "'", "''"))
			}
		}
		ran = ran && block[1] == "sh"
	}
	return "[!unix] skip\n[!exec:bash] skip\n" + script.String() + files.String()
}

// A page is run if it starts from the bundled examples, or from nets that it shows.
func TestManualCommandsRun(t *testing.T) {
	dir := t.TempDir()
	for path, page := range manualPages(t) {
		hasInputs := strings.Contains(page, "\ncpnx example ") || strings.Contains(page, "```cpnx\n(* ")
		if !hasInputs || filepath.Base(path) == "commands.md" {
			continue
		}
		if err := os.WriteFile(filepath.Join(dir, filepath.Base(path)+".txtar"), []byte(scriptOf(page)),
			0o666); err != nil {
			t.Fatal(err)
		}
	}
	testscript.Run(t, testscript.Params{
		Dir: dir, Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
	})
}

func TestManualLinksLeadSomewhere(t *testing.T) {
	pages := manualPages(t)
	for path, page := range pages {
		for _, target := range link.FindAllStringSubmatch(codeBlock.ReplaceAllString(page, ""), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(path), target[1])); err != nil {
				t.Errorf("%s: %v", path, err)
			}
		}
		if name := filepath.Base(path); name != "README.md" && !strings.Contains(pages[root+"/README.md"], name+")") {
			t.Errorf("the README does not list %s", name)
		}
	}
}

// TestCommandReference holds the command reference to the help texts. Run it with -update to write the page.
func TestCommandReference(t *testing.T) {
	const start = "<!-- The rest is written by: go test ./cmd/cpnx -run TestCommandReference -update -->\n"
	head, _, _ := strings.Cut(manualPages(t)[root+"/docs/commands.md"], start)
	var page strings.Builder
	page.WriteString(head + start)
	all := commands()
	users := map[string]int{}
	for _, command := range all {
		for category := range byCategory(command) {
			users[category]++
		}
	}
	var shared []string
	sharedFlags := map[string][]cli.Flag{}
	for _, command := range all {
		about, examples, found := strings.Cut(command.Description, "Examples:\n")
		if !found {
			t.Errorf("the help of %s has no examples", command.Name)
		}
		fmt.Fprintf(&page, "\n## %s\n\n`cpnx %[1]s %s`: %s.\n\n", command.Name, command.ArgsUsage, command.Usage)
		fmt.Fprintf(&page, "%s```sh\n%s\n```\n", about, regexp.MustCompile(`(?m)^ +`).ReplaceAllString(examples, ""))
		var own []cli.Flag
		var groups []string
		for _, flag := range command.VisibleFlags() {
			category := flag.(cli.CategorizableFlag).GetCategory()
			if category == "" || users[category] == 1 {
				own = append(own, flag)
				continue
			}
			if reference := fmt.Sprintf("[%s](#%s)", category,
				strings.ReplaceAll(strings.ToLower(category), " ", "-")); !slices.Contains(groups, reference) {
				groups = append(groups, reference)
			}
			if sharedFlags[category] == nil {
				shared, sharedFlags[category] = append(shared, category), byCategory(command)[category]
			}
		}
		page.WriteString(flagTable(own))
		if groups != nil {
			fmt.Fprintf(&page, "\nShared flags: %s.\n", strings.Join(groups, ", "))
		}
	}
	page.WriteString("\n## Shared flags\n")
	for _, category := range shared {
		fmt.Fprintf(&page, "\n### %s\n%s", category, flagTable(sharedFlags[category]))
	}
	goldie.New(t, goldie.WithFixtureDir(root+"/docs"), goldie.WithNameSuffix(".md")).Assert(t, "commands",
		[]byte(page.String()))
}

func byCategory(command *cli.Command) map[string][]cli.Flag {
	flags := map[string][]cli.Flag{}
	for _, flag := range command.Flags {
		category := flag.(cli.CategorizableFlag).GetCategory()
		flags[category] = append(flags[category], flag)
	}
	return flags
}

func flagTable(flags []cli.Flag) string {
	table := ""
	for _, flag := range flags {
		names, usage, _ := strings.Cut(flag.String(), "\t")
		names, _, _ = strings.Cut(names, " [ ")
		usage = strings.NewReplacer(" (default: false)", "", "|", `\|`).Replace(usage)
		table = cmp.Or(table, "\n| Flag | Does |\n|---|---|\n") + fmt.Sprintf("| `%s` | %s |\n", names, usage)
	}
	return table
}
