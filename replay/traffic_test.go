package replay_test

import (
	"bufio"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/cpnx/cpnx/replay"
)

// traffic is a synthetic log of the example shop. Its server knows who owns what, and so which requests are attacks.
type traffic struct {
	entries, clients int
	// One request in attackEvery is an attack.
	attackEvery int

	random    *rand.Rand
	out       *bufio.Writer
	customers []customer
	written   int
	// attacks tells of each attack's entry whether the server gave the object away.
	attacks map[int]bool
}

type customer struct {
	address, token string
	basket         int
	orders         []string
}

// maxOrders is the length of a customer's list of orders.
const maxOrders = 3

func (t *traffic) write(w io.Writer) error {
	t.random, t.out = rand.New(rand.NewPCG(1, 2)), bufio.NewWriterSize(w, 1<<20)
	t.customers = make([]customer, t.clients)
	t.attacks = map[int]bool{}
	t.written = 0
	for t.written < t.entries {
		i := t.random.IntN(t.clients)
		switch c := &t.customers[i]; {
		case c.token == "":
			t.login(c, i)
		case t.random.IntN(t.attackEvery) == 0:
			t.attack(c, &t.customers[(i+1+t.random.IntN(t.clients-1))%t.clients])
		default:
			t.shop(c)
		}
	}
	return t.out.Flush()
}

func (t *traffic) login(c *customer, i int) {
	c.address, c.basket = fmt.Sprintf("10.%d.%d.%d", i>>16, i>>8&255, i&255), i+1
	token := strings.Repeat(fmt.Sprintf("%016x", t.random.Uint64()), 8)
	t.entry(c, "POST", "/login", 200, fmt.Sprintf(`{"email":"customer%d@shop.example","password":"example"}`, i),
		fmt.Sprintf(`{"token":%q,"basketId":%d,"items":%s}`, token, c.basket, t.items(7)))
	c.token = token
}

func (t *traffic) shop(c *customer) {
	switch roll := t.random.IntN(100); {
	case roll < 30:
		t.entry(c, "GET", fmt.Sprint("/products?page=", roll), 200, "null", t.items(7))
	case roll < 65:
		t.entry(c, "GET", fmt.Sprint("/baskets/", c.basket), 200, "null", t.basket(c))
	case len(c.orders) == 0 || roll < 70 && len(c.orders) < maxOrders:
		t.checkout(c, c)
	case roll < 75:
		orders := make([]string, len(c.orders))
		for i, id := range c.orders {
			orders[i] = t.order(id, 6/len(orders))
		}
		t.entry(c, "GET", "/orders", 200, "null", "["+strings.Join(orders, ",")+"]")
	default:
		id := c.orders[t.random.IntN(len(c.orders))]
		t.entry(c, "GET", "/orders/"+id, 200, "null", t.order(id, 6))
	}
}

func (t *traffic) checkout(c, owner *customer) {
	id := fmt.Sprint("A-", t.written)
	if c == owner {
		c.orders = append(c.orders, id)
	}
	t.entry(c, "POST", "/orders", 201, fmt.Sprintf(`{"basketId":%d}`, owner.basket), t.order(id, 6))
}

// attack asks for a victim's object. The shop guards its orders, and not its baskets.
func (t *traffic) attack(c, victim *customer) {
	switch roll := t.random.IntN(3); {
	case victim.token == "":
	case roll == 0 && len(c.orders) > 0 && len(victim.orders) > 0:
		t.entry(c, "GET", "/orders/"+victim.orders[0], 403, "null", `{"error":"not your order"}`)
		t.attacks[t.written] = false
	case roll == 1:
		t.checkout(c, victim)
		t.attacks[t.written] = true
	default:
		t.entry(c, "GET", fmt.Sprint("/baskets/", victim.basket), 200, "null", t.basket(victim))
		t.attacks[t.written] = true
	}
}

func (t *traffic) basket(c *customer) string {
	return fmt.Sprintf(`{"id":%d,"items":%s}`, c.basket, t.items(6))
}

func (t *traffic) order(id string, items int) string {
	return fmt.Sprintf(`{"id":%q,"total":24.5,"items":%s}`, id, t.items(items))
}

func (t *traffic) items(n int) string {
	items := make([]string, n)
	for i := range items {
		items[i] = fmt.Sprintf(
			`{"sku":%d,"name":"Teapot","description":"Glazed stoneware with a cane handle","price":24.5,"count":1}`,
			t.random.IntN(100_000))
	}
	return "[" + strings.Join(items, ",") + "]"
}

func (t *traffic) entry(c *customer, method, path string, status int, request, response string) {
	t.written++
	authorization := "null"
	if c.token != "" {
		authorization = `"Bearer ` + c.token + `"`
	}
	fmt.Fprintf(t.out,
		`{"timestamp":%q,"ip":%q,"method":%q,"uri":"/api%s","statusCode":%d,"headerAuthorization":%s,"requestBody":%s,"responseBody":%s}`+"\n",
		time.Unix(1772442000+int64(t.written), 0).UTC().Format(time.RFC3339), c.address, method, path, status,
		authorization, request, response)
}

// score counts what was reported, what was planted, and what is in both.
type score struct{ reported, planted, both int }

func (s *score) add(reported, planted bool) {
	if reported {
		s.reported++
	}
	if planted {
		s.planted++
	}
	if reported && planted {
		s.both++
	}
}

// check fails unless the result has exactly the planted attacks, and knows which of them succeeded.
func (t *traffic) check(tb testing.TB, result *replay.Result) (attempts, successes score) {
	tb.Helper()
	found := map[int]replay.Violation{}
	for _, v := range result.Violations {
		found[v.Entry] = v
	}
	for entry := 1; entry <= t.entries; entry++ {
		succeeded, planted := t.attacks[entry]
		attempts.add(found[entry].Kind == replay.DataFlow, planted)
		successes.add(found[entry].Outcome == replay.Succeeded, succeeded)
	}
	for _, s := range []score{attempts, successes} {
		if s.both == 0 || s.both != s.reported || s.both != s.planted || result.ControlFlow > 0 {
			tb.Fatalf("attempts %+v, successes %+v, %d control-flow violations", attempts, successes,
				result.ControlFlow)
		}
	}
	return attempts, successes
}

func (t *traffic) text() string {
	var log strings.Builder
	t.write(&log)
	return log.String()
}

func TestPlantedAttacksAreFoundAndNothingElse(t *testing.T) {
	log := &traffic{entries: 5000, clients: 100, attackEvery: 50}
	net, text := shopNet(t), log.text()
	for _, identity := range []string{"auto", "ip", "token"} {
		log.check(t, replayText(t, net, text, replay.Options{Identity: identity}))
	}
}
