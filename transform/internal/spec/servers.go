package spec

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
)

func appendNew(all []string, text string) []string {
	if text == "" || slices.Contains(all, text) {
		return all
	}
	return append(all, text)
}

func (l *loader) addBase(base string) {
	l.api.Bases = appendNew(l.api.Bases, strings.TrimRight(base, "/"))
}

// addHost adds the host of a URL. A URL without one is wherever the document is, which may be anywhere.
func (l *loader) addHost(address string) {
	if u, err := url.Parse(address); err == nil && u.Host != "" {
		l.api.Hosts = appendNew(l.api.Hosts, openMarks.Replace(strings.ToLower(u.Hostname())))
	} else {
		l.onAnyHost = true
	}
}

// openMark stands in for a variable while a URL is parsed, since braces are not allowed there.
const openMark = "cpnx-any"

var openMarks = strings.NewReplacer(openMark, "{any}")

// addServers adds each server's host and base path: with its variables' defaults, then with each other value of each
// one. A variable without an enum may have any value.
func (l *loader) addServers(owner node) {
	for _, n := range l.items(l.get(owner, "servers")) {
		template := l.get(n, "url").text()
		variables := l.members(l.get(n, "variables"))
		values := map[string]string{}
		add := func() {
			address := template
			for _, v := range variables {
				address = strings.ReplaceAll(address, "{"+v.key+"}", values[v.key])
			}
			if base, err := (&openapi3.Server{URL: address}).BasePath(); err == nil {
				l.addBase(openMarks.Replace(base))
			}
			l.addHost(address)
		}
		addChoices := func() {
			add()
			for _, v := range variables {
				usual := values[v.key]
				for _, choice := range l.items(l.get(v.value, "enum")) {
					values[v.key] = choice.text()
					add()
				}
				values[v.key] = usual
			}
		}
		for _, v := range variables {
			values[v.key] = l.get(v.value, "default").text()
		}
		addChoices()
		for _, v := range variables {
			name := "{" + v.key + "}"
			isSchemeOrPort := strings.Contains(template, name+"://") || strings.Contains(template, ":"+name)
			if l.get(v.value, "enum").Node == nil && !isSchemeOrPort && !strings.ContainsAny(values[v.key], "/:") {
				values[v.key] = openMark
			}
		}
		addChoices()
	}
}

var namesUser = regexp.MustCompile(`(?i)token|sess|sid|user|jwt`)

// addKeys lists where the security schemes put a credential other than in Authorization. A key that is named like a
// user's goes first, since one that comes with it is likely to be the application's.
func (l *loader) addKeys(root node) {
	schemes := cmp.Or(l.get(l.get(root, "components"), "securitySchemes"), l.get(root, "securityDefinitions"))
	var own, others []string
	for _, m := range l.members(l.resolve(schemes)) {
		n := l.resolve(m.value)
		in, name := l.get(n, "in").text(), l.get(n, "name").text()
		known := in == "header" && !strings.EqualFold(name, "Authorization") || in == "cookie" || in == "query"
		switch {
		case !strings.EqualFold(l.get(n, "type").text(), "apiKey") || name == "" || !known:
		case namesUser.MatchString(name) && !strings.Contains(strings.ToLower(name), "srf"):
			own = appendNew(own, in+":"+name)
		default:
			others = appendNew(others, in+":"+name)
		}
	}
	l.api.Keys = append(own, others...)
}
