package replay

import "testing"

func TestWithoutPrefix(t *testing.T) {
	for uri, want := range map[string]string{
		"/a/b/c?next=/a/b":   "/c?next=/a/b",
		"/A/B":               "/",
		"/a/b?x":             "/?x",
		"/a/bc":              "/a/bc",
		"/c/a/b":             "/c/a/b",
		"https://a/a/b/c#d":  "https://a/c#d",
		"https://a/b/c?/a/b": "https://a/b/c?/a/b",
		"a/b/c":              "/c",
	} {
		if got := withoutPrefix(uri, "/a/b/"); got != want {
			t.Errorf("%s gives %s, want %s", uri, got, want)
		}
	}
}
