package replay_test

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/sebdah/goldie/v2"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/replay"
	"github.com/cpnx/cpnx/transform"
)

var learnSeeds = flag.Int("seeds", 2, "how many logs of each made-up API TestLearnFindsAttacks learns from")

func drawPolicy(document, policy string) (*cpn.Net, error) {
	net, _, err := transform.FromOpenAPI(context.Background(), strings.NewReader(document), "", cpn.Limits{},
		transform.OpenAPIOptions{Policy: []byte(policy)})
	return net, err
}

func policyNet(t testing.TB, document, policy string) *cpn.Net {
	t.Helper()
	net, err := drawPolicy(document, policy)
	if err != nil {
		t.Fatalf("%v, in\n%s", err, policy)
	}
	return net
}

func learnText(t testing.TB, s *site, log string) *replay.Proposal {
	t.Helper()
	proposal, err := replay.Learn(t.Context(), drawAPI(t, s.document()),
		[]replay.Log{{Name: "log", Reader: strings.NewReader(log)}},
		replay.LearnOptions{Log: replay.Options{Identity: s.identity}})
	if err != nil {
		t.Fatal(err)
	}
	return proposal
}

// alarms returns how many of a site's attacks a replay has found, and the entries of its false alarms.
func (s *site) alarms(result *replay.Result) (found int, wrong []string) {
	for _, v := range result.Violations {
		if _, ok := slices.BinarySearch(s.attacks, v.Entry); ok && v.Kind == replay.DataFlow {
			found++
		} else if v.Kind == replay.DataFlow {
			wrong = append(wrong, v.String())
		}
	}
	return found, wrong
}

// TestLearnFindsAttacks learns from the first half of each log, and judges all of it.
func TestLearnFindsAttacks(t *testing.T) {
	for _, name := range slices.Sorted(maps.Keys(sites)) {
		for _, burst := range []int{1, 40} {
			t.Run(fmt.Sprintf("%s/burst=%d", name, burst), func(t *testing.T) {
				attacks := 0
				found := 0
				alarms := 0
				for seed := range uint64(*learnSeeds) {
					s, log := newSite(name, seed, 20+10*int(seed%3)), &strings.Builder{}
					s.write(log, 2000+20*burst, burst)
					half := log.String()[:strings.LastIndexByte(log.String()[:log.Len()/2], '\n')]
					policy := learnText(t, s, half).Policy
					result := replayText(t, compile(t, policyNet(t, s.document(), policy)), log.String(),
						replay.Options{})
					hits, wrong := s.alarms(result)
					if 10*hits < 9*max(len(s.attacks), hits+len(wrong)) {
						t.Errorf("seed %d: %d of %d attacks, and %d false alarms such as %q, with\n%s", seed, hits,
							len(s.attacks), len(wrong), last(wrong, 2), policy)
					}
					attacks += len(s.attacks)
					found += hits
					alarms += len(wrong)
				}
				t.Logf("%d of %d attacks, %d false alarms", found, attacks, alarms)
			})
		}
	}
}

func TestLearnWritesTheSameEveryTime(t *testing.T) {
	for name := range sites {
		s, log := newSite(name, 1, 30), &strings.Builder{}
		s.write(log, 2000, 1)
		policy := learnText(t, s, log.String()).Policy
		goldie.New(t).Assert(t, "learned-"+name, []byte(policy))
		if !replay.IsUnedited([]byte(policy)) || replay.IsUnedited([]byte("# mine\n"+policy)) {
			t.Errorf("%s: an edit is not told from the proposal", name)
		}
	}
}
