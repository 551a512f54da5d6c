// Package portfolio lets many jobs take turns on a few cores, each in a goroutine that keeps its place.
//
// A job gives up its turn when it calls Err on its context. So code that can be cancelled can also be scheduled, and
// knows nothing of the scheduler.
package portfolio

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cpnx/cpnx/internal/sysmem"
)

const (
	// A turn grows with the time that a job has had, so that quick wins come first and long runs keep their caches.
	shortestTurn, longestTurn = time.Millisecond, 20 * time.Millisecond
	// A job that overstays its turn by this much no longer holds the others up.
	patience = 20 * time.Millisecond
	// A turn that has brought an answer is charged this part of its time.
	rewardedCharge = 1.0 / 16
	// perCall is the time that a call of Err stands for in a repeatable schedule.
	perCall = 50 * time.Microsecond
)

// Job is one technique at work on one case.
type Job struct {
	// Share names the jobs that divide one share of the time among them, and Weight is its size.
	Share  string
	Weight float64
	// Endless says that it never gives up. It is ended with the last other job, unless there is a deadline.
	Endless bool
	// Vital says that it is not ended to make room for others.
	Vital bool
	Run   func(context.Context) error
}

// Team is the jobs that work towards one end.
type Team struct {
	// Needed says whether they should go on, after the time that they have had. It must not call the scheduler.
	Needed func(spent time.Duration) bool
	// Done, unless nil, is called when the last has ended. It may start jobs.
	Done func()

	spent time.Duration
	jobs  int
}

// Scheduler runs jobs.
type Scheduler struct {
	ctx        context.Context
	repeatable bool
	// roomFor is the memory that the process may hold before jobs are ended to make room.
	roomFor int64

	mutex sync.Mutex
	// free is the number of cores that no job holds.
	free   int
	jobs   []*job
	shares map[string]*share
	// served is the weighted time of the share that had the last turn. One that joins starts from there.
	served   float64
	failures []error
	idle     chan struct{}
}

type share struct {
	served float64
	jobs   int
}

type state uint8

const (
	waiting state = iota
	running
	overstaying
	finished
)

// job is the context of a [Job].
type job struct {
	Job
	context.Context
	scheduler *Scheduler
	team      *Team
	share     *share
	guard     *sysmem.Guard
	end       context.CancelCauseFunc

	state    state
	woken    sync.Cond
	spent    time.Duration
	rewarded bool
	// began and ends are readings of the job's clock.
	began time.Duration
	ends  atomic.Int64
	calls atomic.Int64
}

// New returns a scheduler for so many cores. A repeatable one runs a job at a time, and measures turns in calls of Err
// and not in time, so that all happens in the same order on every run.
func New(ctx context.Context, cores int, repeatable bool) *Scheduler {
	if repeatable {
		cores = 1
	}
	limit := sysmem.Limit(ctx)
	return &Scheduler{
		ctx: ctx, repeatable: repeatable, roomFor: limit - limit/4, free: cores,
		shares: map[string]*share{}, idle: make(chan struct{}),
	}
}

// Start adds jobs to a team. It is called before [Scheduler.Wait], by a job, or by a team's Done.
func (s *Scheduler) Start(team *Team, jobs ...Job) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, wanted := range jobs {
		if s.shares[wanted.Share] == nil {
			s.shares[wanted.Share] = &share{}
		}
		j := &job{Job: wanted, scheduler: s, team: team, share: s.shares[wanted.Share]}
		j.woken.L = &s.mutex
		limit := s.roomFor
		if j.Vital {
			limit = sysmem.Limit(s.ctx)
		}
		j.Context, j.guard, j.end = sysmem.Branch(s.ctx, limit)
		if j.share.jobs == 0 {
			j.share.served = max(j.share.served, s.served)
		}
		j.share.jobs++
		team.jobs++
		s.jobs = append(s.jobs, j)
		go j.run()
	}
}

// Wait runs the jobs to their ends, and returns the errors of those that were still needed, in order.
func (s *Scheduler) Wait() []error {
	s.mutex.Lock()
	none := len(s.jobs) == 0
	s.dispatch()
	s.mutex.Unlock()
	if none {
		return nil
	}
	ticker := time.NewTicker(patience / 2)
	defer ticker.Stop()
	for {
		select {
		case <-s.idle:
			return s.failures
		case <-ticker.C:
			s.relieve()
		}
	}
}

// Reward says that a question has been answered. The turns under way then count for little, so that the time goes to
// the jobs that are getting somewhere.
func (s *Scheduler) Reward() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, j := range s.jobs {
		j.rewarded = j.rewarded || j.state == running || j.state == overstaying
	}
}

// relieve takes the core from each job that overstays its turn. The job goes on beside the next.
func (s *Scheduler) relieve() {
	if s.repeatable {
		return
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, j := range s.jobs {
		if j.state == running && j.now() > time.Duration(j.ends.Load())+patience {
			j.state = overstaying
			s.free++
		}
	}
	s.dispatch()
}

// dispatch ends the jobs that are of no more use, and hands out the free cores.
func (s *Scheduler) dispatch() {
	_, hasDeadline := s.ctx.Deadline()
	hopeless := !hasDeadline && !slices.ContainsFunc(s.jobs, func(j *job) bool { return !j.Endless })
	for _, j := range s.jobs {
		if hopeless || !j.team.Needed(j.team.spent) {
			j.end(nil)
		}
	}
	for ; s.free > 0; s.free-- {
		var next *job
		for _, j := range s.jobs {
			if j.state == waiting && (next == nil || j.goesBefore(next)) {
				next = j
			}
		}
		if next == nil {
			return
		}
		s.served = max(s.served, next.share.served)
		next.state = running
		next.began = next.now()
		next.ends.Store(int64(next.began + min(max(next.spent/4, shortestTurn), longestTurn)))
		next.woken.Broadcast()
	}
}
