package cpnx_test

import (
	"go/build"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"
)

// TestImportsFollowTheArchitecture holds the imports to the table in docs/architecture.md.
func TestImportsFollowTheArchitecture(t *testing.T) {
	page, err := os.ReadFile("docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	rows := map[string]int{}
	for row, line := range regexp.MustCompile("(?m)^\\| (`[^|]*`) \\|").FindAllStringSubmatch(string(page), -1) {
		for folder := range strings.SplitSeq(strings.ReplaceAll(line[1], "`", ""), ", ") {
			rows[folder] = row + 1
		}
	}
	listed := func(folder string) string {
		for rows[folder] == 0 && path.Dir(folder) != "." {
			folder = path.Dir(folder)
		}
		return folder
	}
	err = fs.WalkDir(os.DirFS("."), ".", func(folder string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		if folder != "." && (entry.Name() == "testdata" || entry.Name()[0] == '.') {
			return fs.SkipDir
		}
		pkg, _ := build.ImportDir(folder, 0)
		from := listed(folder)
		if len(pkg.GoFiles) > 0 && rows[from] == 0 {
			t.Errorf("%s is not in the table", folder)
		}
		for _, imported := range pkg.Imports {
			rest, ours := strings.CutPrefix(imported, "github.com/cpnx/cpnx")
			to := listed(path.Clean("." + rest))
			formats := from + " " + to
			if ours && (rows[to] > rows[from] || formats == "cpnxml pnml" || formats == "pnml cpnxml") {
				t.Errorf("%s must not import %s", folder, imported)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
