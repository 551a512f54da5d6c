package jsonscan

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "github.com/cpnx/cpnx/internal/seeded"
)

func TestMembers(t *testing.T) {
	for object, want := range map[string]string{
		`{"a":1,"a":"2"}`:                   `a=1 a="2"`,
		`{ "a" : [ "]", {} ] , "b" :null }`: `a=[ "]", {} ] b=null`,
		`{'a': 'it\'s', 'b': {'c': '}"'}}`:  `a='it\'s' b={'c': '}"'}`,
		`{"\u0069d":"\\"}`:                  `id="\\"`,
		`{"a":1,"b":12`:                     `a=1`,
		`{"a":1,"b":"12`:                    `a=1`,
		`{"a":[{"id":1},{"id":2`:            `a=[{"id":1},{"id":2`,
		`[1]`:                               ``,
		``:                                  ``,
	} {
		var got []string
		for name, value := range Members([]byte(object)) {
			got = append(got, fmt.Sprintf("%s=%s", name, value))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s has the members %s, want %s", object, got, want)
		}
	}
}

func TestText(t *testing.T) {
	for value, want := range map[string]string{
		`6`: "6", `"6"`: "6", `6.00`: "6", `6.5`: "6.5", `"6.0"`: "6.0", `0`: "0", `true`: "true", `"\u00e9"`: "é",
		`12345678901234567890123`: "12345678901234567890123", `null`: "", `None`: "", `{}`: "", `[1]`: "",
	} {
		if got := Text([]byte(value)); got != want {
			t.Errorf("Text(%s) = %q, want %q", value, got, want)
		}
	}
}

func TestFindString(t *testing.T) {
	for value, want := range map[string]string{
		`{"auth":{"Token":"t"}}`: "t", `{"kind":"token","x":"y"}`: "", `{"token":"","jwt":"j"}`: "j", `{"token":7}`: "",
		`{"token":"cut`: "",
	} {
		if got := FindString([]byte(value), []string{"token", "jwt"}); string(got) != want {
			t.Errorf("found %q in %s, want %q", got, value, want)
		}
	}
}

func jsonText(t *rapid.T, depth int) string {
	kind := rapid.IntRange(0, min(depth, 1)*2+1).Draw(t, "kind")
	text := func() string {
		quoted, _ := json.Marshal(rapid.StringOf(rapid.RuneFrom([]rune(`"\'{}[]#!&(^_|zé𝄞 a`))).Draw(t, "text"))
		return string(quoted)
	}
	if kind < 2 {
		return []string{"12", text()}[kind]
	}
	parts := make([]string, rapid.IntRange(0, 4).Draw(t, "length"))
	for i := range parts {
		parts[i] = jsonText(t, depth-1)
		if kind == 3 {
			parts[i] = text() + ":" + parts[i]
		}
	}
	return "[{"[kind-2:kind-1] + strings.Join(parts, ",") + "]}"[kind-2:kind-1]
}

func agreeWithDecoder(fail func(string, ...any), text []byte) {
	var want []json.RawMessage
	valid, count := json.Unmarshal(text, &want) == nil && IsArray(text), 0
	for i, element := range Elements(text) {
		count++
		if valid && (i >= len(want) || string(element) != string(want[i])) {
			fail("element %d of %s is read as %s", i, text, element)
		}
	}
	if valid && count != len(want) {
		fail("found %d elements in %s", count, text)
	}
}

func TestValuesEndWhereADecoderEndsThem(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		agreeWithDecoder(t.Fatalf, []byte("["+jsonText(t, 4)+","+jsonText(t, 4)+"]"))
	})
}

func FuzzScan(f *testing.F) {
	f.Add([]byte(`[{"a":["\\\"]",1.0,{'b':None}]},"token",{"token":"é"}]`))
	f.Add([]byte(`[{"a":["\\\"]",1.0,{"b":"it's"}]},2]`))
	f.Fuzz(func(t *testing.T, text []byte) {
		agreeWithDecoder(t.Fatalf, text)
		Text(FindDotted(text, "a.b"))
		FindString(text, []string{"token"})
	})
}
