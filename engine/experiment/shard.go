package experiment

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/cpnx/cpnx/internal/phrase"
)

const (
	shardFile  = "shard-%d-of-%d.jsonl"
	mostShards = 10_000
)

// Shard is one of Count equal parts of the runs. Index counts from 1.
type Shard struct{ Index, Count int }

func (s Shard) valid() bool  { return 1 <= s.Index && s.Index <= s.Count && s.Count <= mostShards }
func (s Shard) file() string { return fmt.Sprintf(shardFile, s.Index, s.Count) }

// ownerOf deals out the runs in rounds, each from another start, so that no shard gets all of a slow scenario.
func ownerOf(run int64, shards int) (index int) {
	count := uint64(shards)
	start := scramble(uint64(run)/count) % count
	return int((start+uint64(run))%count) + 1
}

func (s Shard) owns(run int64) bool { return ownerOf(run, s.Count) == s.Index }

// size counts the shard's part of so many runs.
func (s Shard) size(runs int64) int64 {
	rounds := runs / int64(s.Count)
	for run := rounds * int64(s.Count); run < runs; run++ {
		if s.owns(run) {
			return rounds + 1
		}
	}
	return rounds
}

// RunShard makes a part of the runs, and writes them to a file of its own in the store.
// It cannot know when a precision is reached, and so makes its part of all replications.
func (e *Experiment) RunShard(ctx context.Context, shard Shard, options Options) error {
	switch {
	case !shard.valid():
		return fmt.Errorf("there is no shard %d of %d: they count from 1, and there may be %d",
			shard.Index, shard.Count, mostShards)
	case options.Store == "":
		return errors.New("a shard needs a folder to store its runs in")
	}
	return e.work(ctx, options, shard.file(), shard, nil)
}

// Merge gives the result of [Experiment.Run] from the shards in the store, and makes no run itself.
// Its error names each shard that is missing, cut short or from another experiment.
func (e *Experiment) Merge(ctx context.Context, options Options) (*Result, error) {
	count, err := countShards(options.Store)
	if err != nil {
		return nil, err
	}
	shards := make([]storedShard, count)
	for i := range shards {
		s := &shards[i]
		s.Shard = Shard{Index: i + 1, Count: count}
		s.journal, s.err = e.openJournal(filepath.Join(options.Store, s.file()))
		if s.err == nil {
			defer s.journal.file.Close()
		}
	}
	sum := e.newSummary(options.OnSample)
	for run := range e.runs() {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		// After a gap the runs are only counted.
		if r := shards[ownerOf(run, count)-1].take(run); r != nil && sum.added == run && !sum.precise {
			if err := sum.add(r); err != nil {
				return nil, err
			}
		}
	}
	var faults []string
	for _, s := range shards {
		if fault := s.fault(s.size(e.runs())); fault != "" {
			faults = append(faults, fmt.Sprintf("\n  shard %d/%d%s", s.Index, s.Count, fault))
		}
	}
	if faults != nil {
		return nil, fmt.Errorf("cannot merge %s:%s", options.Store, strings.Join(faults, ""))
	}
	return sum.result(), nil
}

// countShards learns from the names of the files into how many parts the runs were split.
func countShards(store string) (count int, err error) {
	entries, err := os.ReadDir(store)
	if err != nil {
		return 0, fmt.Errorf("cannot merge: %w", err)
	}
	for _, entry := range entries {
		var s Shard
		fmt.Sscanf(entry.Name(), shardFile, &s.Index, &s.Count)
		if !s.valid() || s.file() != entry.Name() {
			continue
		}
		if count != 0 && count != s.Count {
			return 0, fmt.Errorf("cannot merge %s: it holds shards of %d and of %d; move one set away",
				store, count, s.Count)
		}
		count = s.Count
	}
	if count == 0 {
		return 0, fmt.Errorf("cannot merge %s: it holds no shard", store)
	}
	return count, nil
}

type storedShard struct {
	Shard
	journal *journal
	err     error
	found   int64
}

func (s *storedShard) take(run int64) (r *record) {
	if s.err == nil {
		r, s.err = s.journal.take(run)
	}
	if r != nil {
		s.found++
	}
	return r
}

func (s *storedShard) fault(size int64) string {
	switch {
	case errors.Is(s.err, fs.ErrNotExist):
		return " is missing"
	case s.err != nil:
		return ": " + s.err.Error()
	case s.found == size:
		return ""
	}
	fault := fmt.Sprintf(" is cut short: it has %d of %s", s.found, phrase.Count(size, "run"))
	if s.journal.damaged > 0 {
		fault += ", and " + phrase.Count(s.journal.damaged, "damaged line")
	}
	return fault
}
