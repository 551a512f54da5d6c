package ml_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/syntax"
)

// modelFolder returns a folder with some files, beside which lies outside.sml.
func modelFolder(t *testing.T) string {
	top := t.TempDir()
	for name, text := range map[string]string{
		"outside.sml":               "val outside = 1",
		"my model/plain.sml":        "val plain = 1;\r\nuse \"parts/marked.sml\";\r\n",
		"my model/parts/marked.sml": "\ufeffval marked = \"λ\"",
		"my model/wide.sml":         "\xff\xfev\x00a\x00l\x00 \x00w\x00=\x001\x00",
		"my model/latin.sml":        "(* \xe5 *) val latin = \"\xe5\"",
		"my model/faulty.sml":       "val good = 1\nval bad = 1 + true",
		"my model/circle.sml":       `use "circle.sml";`,
		"my model/data.txt":         "one\r\ntwo",
	} {
		path := filepath.Join(top, name)
		if os.MkdirAll(filepath.Dir(path), 0o777) != nil || os.WriteFile(path, []byte(text), 0o666) != nil {
			t.Fatal("cannot write ", path)
		}
	}
	return filepath.Join(top, "my model")
}

func TestUse(t *testing.T) {
	dir := modelFolder(t)
	runCases(t, ml.Options{Dir: dir}, parseCases(`
		use "plain.sml"; use ("C:\\Users\\someone\\" ^ "wide.sml"); use "/home/someone/net/parts/marked.sml"; use "latin.sml";
		(plain, marked, w, latin) ==> (1,"\206\187",1,"\229")
		use "faulty.sml"; =/> in "faulty.sml", line 2, column 15: type error
		good ==> 1
		use "circle.sml"; =/> it uses itself
		use "parts"; =/> not a regular file
		use "../outside.sml"; =/> its own folder
		use `+syntax.Quote(filepath.Join(dir, "..", "outside.sml"))+`; =/> its own folder
		use `+syntax.Quote(filepath.Join(dir, "plain.sml"))+`;
		let val file = TextIO.openIn "data.txt" in (TextIO.inputLine file, TextIO.inputAll file) end ==> (SOME "one\n","two")
		(OS.FileSys.access ("data.txt", []), OS.FileSys.access ("../outside.sml", []), OS.FileSys.isDir "parts") ==> (true,false,true)`))
	runCases(t, ml.Options{Dir: dir, AllowFiles: true}, parseCases(`use "../outside.sml";`))
	runCases(t, ml.Options{}, parseCases(`use "env.go"; =/> its own folder`))
	if os.Symlink(filepath.Join("..", "outside.sml"), filepath.Join(dir, "link.sml")) == nil {
		runCases(t, ml.Options{Dir: dir}, parseCases(`use "link.sml"; =/> escapes`))
	}
}

func TestWriting(t *testing.T) {
	const writes = `
		colset N = int;
		val path = (Output.initSimOutputDir (); OS.Path.concat (Output.getSimOutputDir (), "log.txt"))
		val first = TextIO.openOut path
		(N.output_ms (first, [2, 1, 2]); TextIO.closeOut first; TextIO.output (TextIO.openAppend path, "left open"); print "said") ==> ()
		TextIO.output (first, "late") ==> raises Io
	`
	for _, discard := range []bool{false, true} {
		dir, printed := modelFolder(t), new(strings.Builder)
		runCases(t, ml.Options{Dir: dir, DiscardWrites: discard, Stdout: printed}, parseCases(writes))
		written, err := os.ReadFile(filepath.Join(dir, "output", "log.txt"))
		if discard != (err != nil) || !discard && string(written) != "1`1 ++ 2`2 left open" ||
			printed.String() != "said" {
			t.Errorf("discard %v: wrote %q, %v and printed %q", discard, written, err, printed)
		}
	}
	runCases(t, ml.Options{Dir: modelFolder(t)}, parseCases(`
		TextIO.openOut "../outside.sml" ==> raises Io
		OS.FileSys.mkDir "../made" ==> raises Io
		List.tabulate (300, fn _ => TextIO.openAppend "many.txt") ==> raises Io`))
}
