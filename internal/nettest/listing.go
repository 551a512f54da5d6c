package nettest

import (
	"fmt"
	"io/fs"
	"os"
	"testing"
)

// Listing returns the name and text of each file in and below a folder, for a golden file.
func Listing(t testing.TB, dir string) (listing []byte) {
	t.Helper()
	root := os.DirFS(dir)
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := fs.ReadFile(root, name)
		listing = fmt.Appendf(listing, "-- %s --\n%s\n", name, text)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return listing
}
