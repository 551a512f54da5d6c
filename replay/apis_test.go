package replay_test

import (
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
)

// site is a made-up API with its users and their traffic. Its flaws are scripted, and so the attacks are known.
type site struct {
	*rand.Rand
	users int
	// identity is the flag's value. operations are those of the document, which says nothing else.
	identity   string
	operations []string
	// session is an honest visit, and attack one request for what is another's.
	session, attack func(user int)

	out       io.Writer
	entries   int
	attacking bool
	attacks   []int
	tokens    map[int]string
	// padding makes entries as long as real ones.
	padding string
}

// anonymous makes requests without a credential.
const anonymous = -1

var sites = map[string]func(*site){"tracker": tracker, "clinic": clinic, "gallery": gallery, "bank": bank}

func newSite(name string, seed uint64, users int) *site {
	s := &site{Rand: rand.New(rand.NewPCG(seed, 1)), users: users, identity: "header:X-User", tokens: map[int]string{}}
	sites[name](s)
	return s
}

func (s *site) document() string {
	paths := map[string][]string{}
	text := "openapi: 3.0.0\npaths:\n"
	for _, op := range s.operations {
		method, path, _ := strings.Cut(op, " ")
		paths[path] = append(paths[path], strings.ToLower(method)+": {}")
	}
	for _, op := range s.operations {
		if _, path, _ := strings.Cut(op, " "); paths[path] != nil {
			text += fmt.Sprintf("  %q: {%s}\n", path, strings.Join(paths[path], ", "))
			delete(paths, path)
		}
	}
	return text
}

// write logs so many entries. Two users attack now and then, each time with so many requests.
func (s *site) write(out io.Writer, entries, burst int) {
	s.out = out
	attackers := []int{s.IntN(s.users), s.IntN(s.users)}
	for s.entries < entries {
		s.session(s.IntN(s.users))
		if s.IntN(12) == 0 {
			attacker := attackers[s.IntN(2)]
			s.session(attacker)
			s.attacking = true
			for range burst {
				s.attack(attacker)
			}
			s.attacking = false
		}
	}
}

func handle(user int) string { return fmt.Sprintf("%c%s%d", 'a'+user%26, "nn", user) }

func (s *site) log(user int, request string, status int, body, response string) {
	s.entries++
	if s.attacking {
		s.attacks = append(s.attacks, s.entries)
	}
	method, uri, _ := strings.Cut(request, " ")
	headers, address := "", s.IntN(250)
	if user != anonymous {
		headers, address = fmt.Sprintf(`"X-User":%q,"Authorization":"Bearer %s"`, handle(user),
			s.tokens[user]), user%250
	}
	fmt.Fprintf(s.out, `{"ip":"198.51.100.%d","method":%q,"uri":%q,"statusCode":%d,"requestHeaders":{%s},`+
		`"requestBody":%s,"responseBody":%s%s}`+"\n", address, method, uri, status, headers, body, response, s.padding)
}

func (s *site) get(user int, uri, response string) { s.log(user, "GET "+uri, 200, "null", response) }

func (s *site) sometimes(inTen int) bool { return s.IntN(10) < inTen }

func pick[T any](s *site, items []T) T { return items[s.IntN(len(items))] }

// pickIf returns a random item that passes a test.
func pickIf[T any](s *site, items []T, test func(T) bool) T {
	for {
		if item := pick(s, items); test(item) {
			return item
		}
	}
}

func array[T any](items []T, format func(T) string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = format(item)
	}
	return "[" + strings.Join(texts, ",") + "]"
}

func last[T any](items []T, n int) []T { return items[max(len(items)-n, 0):] }

// tracker has teams of five, their projects, and tasks in those. All ids are small numbers, which collide.
// Members read and edit a task, and only its reporter deletes it.
func tracker(s *site) {
	s.operations = []string{
		"GET /me", "GET /teams", "GET /teams/{teamId}/projects", "GET /projects/{projectId}/tasks",
		"POST /projects/{projectId}/tasks", "GET /tasks/{id}", "PATCH /tasks/{id}", "DELETE /tasks/{id}",
	}
	type task struct{ id, project, reporter int }
	teamOf := func(user int) int { return user/5 + 1 }
	projectsOf := func(team int) []int { return []int{2*team - 1, 2 * team} }
	show := func(t task) string {
		return fmt.Sprintf(`{"id":%d,"project_id":%d,"reporter":%d,"title":"task %[1]d","done":%[4]t,"priority":%d}`,
			t.id, t.project, t.reporter+1, t.id%3 == 0, t.id%4)
	}
	var all []task
	tasks := map[int][]task{}
	create := func(user, project int) task {
		t := task{len(all) + 1, project, user}
		all, tasks[project] = append(all, t), append(tasks[project], t)
		return t
	}
	for user := range 2 * s.users {
		create(user/2, projectsOf(teamOf(user / 2))[user%2])
	}
	s.session = func(user int) {
		team := teamOf(user)
		project := pick(s, projectsOf(team))
		s.get(user, "/me", fmt.Sprintf(`{"id":%d,"display":"User %[1]d","role":"member"}`, user+1))
		s.get(user, "/teams", fmt.Sprintf(`{"items":[{"id":%d,"label":"team %[1]d"}]}`, team))
		s.get(user, fmt.Sprintf("/teams/%d/projects", team), array(projectsOf(team), func(id int) string {
			return fmt.Sprintf(`{"id":%d,"label":"project %[1]d"}`, id)
		}))
		s.get(user, fmt.Sprintf("/projects/%d/tasks", project), array(last(tasks[project], 5), show))
		t := pick(s, tasks[project])
		s.get(user, fmt.Sprint("/tasks/", t.id), show(t))
		if s.sometimes(4) {
			s.log(user, fmt.Sprint("PATCH /tasks/", t.id), 200, `{"done":true}`, show(t))
		}
		if len(tasks[project]) < 12 && s.sometimes(4) {
			t = create(user, project)
			s.log(user, fmt.Sprintf("POST /projects/%d/tasks", project), 201, `{"title":"new"}`, show(t))
		}
		if t.reporter == user && s.sometimes(5) {
			s.log(user, fmt.Sprint("DELETE /tasks/", t.id), 204, "null", "null") // which only archives it
		}
	}
	s.attack = func(user int) {
		t := pickIf(s, all, func(t task) bool { return teamOf(t.reporter) != teamOf(user) })
		switch s.IntN(4) {
		case 0:
			s.get(user, fmt.Sprint("/tasks/", t.id), show(t))
		case 1:
			s.log(user, fmt.Sprint("PATCH /tasks/", t.id), 200, `{"done":true}`, show(t))
		case 2:
			s.get(user, fmt.Sprintf("/projects/%d/tasks", t.project), array(last(tasks[t.project], 5), show))
		default:
			t = pickIf(s, tasks[2*teamOf(user)], func(t task) bool { return t.reporter != user })
			s.log(user, fmt.Sprint("DELETE /tasks/", t.id), 204, "null", "null")
		}
	}
}

// clinic has tenants that no request names, wrappers, and field names that say little. Staff read the charts of
// their own practice, and each has notes of their own.
func clinic(s *site) {
	s.operations = []string{
		"GET /v2/session", "GET /v2/charts", "GET /v2/charts/{ref}", "GET /v2/memoranda/{no}", "PUT /v2/memoranda/{no}",
		"GET /v2/drugs/{code}",
	}
	practices := max(s.users/6, 2)
	chart := func(n int) string {
		return fmt.Sprintf(`{"ref":"CH-%d","practice":"site-%d","ward":"%c"}`, 1000+n, n%practices, 'A'+n%5)
	}
	note := func(n int) string {
		return fmt.Sprintf(`{"payload":{"no":%d,"holder":"%x@clinic.test","pages":%d}}`, n, n%s.users*7919, n%3)
	}
	s.session = func(user int) {
		s.get(user, "/v2/session",
			fmt.Sprintf(`{"mail":"%x@clinic.test","practice":"site-%d","locale":"en"}`, user*7919, user%practices))
		n := user%practices + practices*s.IntN(20)
		if s.sometimes(5) {
			s.get(user, fmt.Sprint("/v2/charts?q=", n), `{"hits":[`+chart(n)+`]}`)
		}
		s.get(user, fmt.Sprint("/v2/charts/CH-", 1000+n), `{"payload":`+chart(n)+`}`)
		n = user + s.users*s.IntN(4)
		s.get(user, fmt.Sprint("/v2/memoranda/", n), note(n))
		if s.sometimes(3) {
			s.log(user, fmt.Sprint("PUT /v2/memoranda/", n), 200, `{"text":"x"}`, note(n))
		}
		n = s.IntN(50)
		s.get(user, fmt.Sprint("/v2/drugs/", n), fmt.Sprintf(`{"code":%d,"dose":%d}`, n, n%7))
	}
	s.attack = func(user int) {
		n := (user+1+s.IntN(practices-1))%practices + practices*s.IntN(20)
		if s.sometimes(5) {
			s.get(user, fmt.Sprint("/v2/charts/CH-", 1000+n), `{"payload":`+chart(n)+`}`)
		} else {
			n = (user+1+s.IntN(s.users-1))%s.users + s.users*s.IntN(4)
			s.get(user, fmt.Sprint("/v2/memoranda/", n), note(n))
		}
	}
}

// gallery has albums that are open or not, and can change; guests on closed ones; and a new token at each login.
func gallery(s *site) {
	s.identity = "token"
	s.operations = []string{
		"POST /login", "GET /explore", "GET /albums/{albumId}", "PATCH /albums/{albumId}",
		"POST /albums/{albumId}/likes", "GET /people/{handle}", "PUT /people/{handle}/avatar",
	}
	type album struct {
		id       string
		by       int
		audience string
		guests   []int
	}
	var albums []*album
	for i := range 4 * s.users {
		a := &album{fmt.Sprintf("%016x", s.Uint64()), i % s.users, pick(s, []string{"everyone", "invited"}), nil}
		if s.sometimes(5) {
			a.guests = []int{(a.by + 1) % s.users, (a.by + 7) % s.users}
		}
		albums = append(albums, a)
	}
	show := func(a *album) string {
		return fmt.Sprintf(`{"uuid":%q,"by":{"handle":%q},"audience":%q,"layout":"grid%d","guests":%s}`, a.id,
			handle(a.by),
			a.audience, len(a.id+handle(a.by))%2, array(a.guests, func(user int) string {
				return `"` + handle(user) + `"`
			}))
	}
	open := func(a *album) bool { return a.audience == "everyone" }
	s.session = func(user int) {
		s.tokens[user] = fmt.Sprintf("%016x", s.Uint64())
		s.log(anonymous, "POST /login", 200, fmt.Sprintf(`{"username":%q,"password":"x"}`, handle(user)),
			fmt.Sprintf(`{"token":%q}`, s.tokens[user]))
		seen := []*album{pickIf(s, albums, open), pickIf(s, albums, open), pickIf(s, albums, open)}
		s.get(user, "/explore", array(seen, show))
		s.get(pick(s, []int{user, user, anonymous}), "/albums/"+seen[0].id, show(seen[0]))
		if s.sometimes(4) {
			s.log(user, "POST /albums/"+seen[0].id+"/likes", 204, "null", "null")
		}
		s.get(user, "/people/"+handle(seen[1].by), fmt.Sprintf(`{"handle":%q}`, handle(seen[1].by)))
		if a := albums[(user+s.users-1)%s.users+s.users*s.IntN(4)]; len(a.guests) > 0 {
			s.get(user, "/albums/"+a.id, show(a))
		}
		own := albums[user+s.users*s.IntN(4)]
		s.get(user, "/albums/"+own.id, show(own))
		if s.sometimes(3) {
			own.audience = pick(s, []string{"everyone", "invited"})
			s.log(user, "PATCH /albums/"+own.id, 200, fmt.Sprintf(`{"audience":%q}`, own.audience), show(own))
		}
		if s.sometimes(2) {
			s.log(user, "PUT /people/"+handle(user)+"/avatar", 204, "null", "null")
		}
	}
	s.attack = func(user int) {
		a := pickIf(s, albums, func(a *album) bool {
			return !open(a) && a.by != user && !slices.Contains(a.guests, user)
		})
		switch s.IntN(3) {
		case 0:
			s.get(user, "/albums/"+a.id, show(a))
		case 1:
			s.log(user, "PATCH /albums/"+a.id, 200, `{"layout":"grid0"}`, show(a))
		default:
			s.log(user, "PUT /people/"+handle(a.by)+"/avatar", 204, "null", "null")
		}
	}
}

// bank names no owner anywhere: only private lists tell. Ids come in bodies and queries, statements are numbered
// within their account, and cards are guarded.
func bank(s *site) {
	s.operations = []string{
		"GET /accounts", "GET /accounts/{number}/statements/{n}", "POST /transfers", "GET /balance", "POST /cards",
		"GET /cards/{card_id}",
	}
	var cards []int
	own := func(user int) int { return 5000 + user + s.users*s.IntN(2) }
	other := func(user int) int { return own((user + 1 + s.IntN(s.users-1)) % s.users) }
	use := func(user, account int) {
		n := 1 + s.IntN(6)
		switch s.IntN(3) {
		case 0:
			s.get(user, fmt.Sprintf("/accounts/%d/statements/%d", account, n),
				fmt.Sprintf(`{"n":%d,"sum":%d}`, n, s.IntN(900)))
		case 1:
			s.get(user, fmt.Sprint("/balance?accountId=", account), fmt.Sprintf(`{"cents":%d}`, s.IntN(9000)))
		default:
			s.log(user, "POST /transfers", 201, fmt.Sprintf(`{"fromAccountId":%d,"toAccountId":%d,"cents":%d}`, account,
				other(user), s.IntN(9000)), `{"ok":true}`)
		}
	}
	s.session = func(user int) {
		s.get(user, "/accounts", fmt.Sprintf(`{"data":[{"id":%d},{"id":%d}]}`, 5000+user, 5000+user+s.users))
		use(user, own(user))
		use(user, own(user))
		if len(cards) < 4*s.users && s.sometimes(4) {
			cards = append(cards, user)
			s.log(user, "POST /cards", 201, "{}", fmt.Sprintf(`{"id":%d}`, len(cards)))
			s.get(user, fmt.Sprint("/cards/", len(cards)), `{"limit":100}`)
		}
	}
	s.attack = func(user int) {
		if card := s.IntN(len(cards) + 1); card < len(cards) && cards[card] != user && s.sometimes(3) {
			s.log(user, fmt.Sprint("GET /cards/", card+1), 403, "null", `{"error":"no"}`)
		} else {
			use(user, other(user))
		}
	}
}
