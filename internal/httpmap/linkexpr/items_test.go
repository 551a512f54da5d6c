package linkexpr

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "github.com/cpnx/cpnx/internal/seeded"
)

func randomBody(t *rapid.T, depth int) string {
	kind := rapid.IntRange(0, min(depth, 3)).Draw(t, "kind")
	if kind == 0 {
		return rapid.SampledFrom([]string{"1", "2", "null"}).Draw(t, "scalar")
	}
	parts := make([]string, rapid.IntRange(0, 3).Draw(t, "length"))
	for i := range parts {
		parts[i] = randomBody(t, depth-1)
		if kind != 2 {
			parts[i] = rapid.SampledFrom([]string{`"a":`, `"b":`}).Draw(t, "name") + parts[i]
		}
	}
	if kind == 2 {
		return "[" + strings.Join(parts, ",") + "]"
	}
	return "{" + strings.Join(parts, ",") + "}"
}

func TestItemsHaveTheRowsOfTheWhole(t *testing.T) {
	pointer := rapid.SampledFrom([]string{"/a", "/b", "/a/a", "/a/b", "/*/a", "/a/*", "/0/a", "/a.b", "/a/a/b"})
	rapid.Check(t, func(t *rapid.T) {
		texts := []string{"$request.path.id"}
		for _, p := range rapid.SliceOfN(pointer, 1, 2).Draw(t, "pointers") {
			texts = append(texts, "$response.body#"+p)
		}
		tuple, err := NewTuple(texts...)
		if err != nil {
			t.Fatal(err)
		}
		x := exchangeWith(t, "["+randomBody(t, 4)+","+randomBody(t, 4)+"]")
		var got string
		seen := map[string]string{}
		items, _ := tuple.Items(nil, x)
		for _, item := range items {
			rows, _ := tuple.RowsOf(item)
			text, key := format(rows), fmt.Sprint(item.Left, item.Text)
			if before, ok := seen[key]; ok && before != text {
				t.Fatalf("%s has the rows %s, and then %s", item.Text, before, text)
			}
			seen[key] = text
			got += text
		}
		if want, _ := tuple.Rows(x); got != "" && got != format(want) {
			t.Fatalf("the items have %s, and the whole %s", got, format(want))
		}
	})
}

func format(rows [][]string) (text string) {
	for _, row := range rows {
		text += strings.Join(row, "+") + "; "
	}
	return text
}
