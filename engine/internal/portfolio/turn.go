package portfolio

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/cpnx/cpnx/internal/sysmem"
)

var epoch = time.Now()

func (j *job) now() time.Duration {
	if j.scheduler.repeatable {
		return time.Duration(j.calls.Load()) * perCall
	}
	return time.Since(epoch)
}

func (j *job) ended() bool { return j.Context.Err() != nil }

// goesBefore lets an ended job go first, since it is about to give its memory back.
func (j *job) goesBefore(other *job) bool {
	switch {
	case j.ended() != other.ended():
		return j.ended()
	case j.share != other.share:
		return j.share.served < other.share.served
	}
	return j.spent < other.spent
}

// Err waits for the job's next turn, if this one is over.
func (j *job) Err() error {
	if j.ended() {
		return j.Context.Err()
	}
	if j.scheduler.repeatable {
		j.calls.Add(1)
	}
	if j.now() >= time.Duration(j.ends.Load()) {
		j.scheduler.makeRoom()
		j.pause()
	}
	return j.Context.Err()
}

func (j *job) pause() {
	s := j.scheduler
	s.mutex.Lock()
	defer s.mutex.Unlock()
	// Another job may be calling, through a witness that this one has left.
	if j.state != running && j.state != overstaying {
		return
	}
	j.leaveCore(waiting)
	s.dispatch()
	j.awaitTurn()
}

func (j *job) awaitTurn() {
	for j.state == waiting {
		j.woken.Wait()
	}
}

func (j *job) leaveCore(next state) {
	if j.state == running {
		j.scheduler.free++
	}
	spent := j.now() - j.began
	j.spent += spent
	j.team.spent += spent
	charge := float64(spent) / j.Weight
	if j.rewarded {
		charge *= rewardedCharge
	}
	j.share.served += charge
	j.rewarded = false
	j.state = next
	j.woken.Broadcast()
}

func (j *job) run() {
	s := j.scheduler
	s.mutex.Lock()
	j.awaitTurn()
	s.mutex.Unlock()
	if !j.ended() {
		j.fail(j.Run(j))
	}
	j.end(nil)
	s.mutex.Lock()
	j.team.jobs--
	last := j.team.jobs == 0
	s.mutex.Unlock()
	if last && j.team.Done != nil && s.ctx.Err() == nil {
		j.team.Done()
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	j.leaveCore(finished)
	j.share.jobs--
	s.jobs = slices.DeleteFunc(s.jobs, func(other *job) bool { return other == j })
	s.dispatch()
	if len(s.jobs) == 0 {
		close(s.idle)
	}
}

// fail keeps the error with which a job has ended, unless it was only told to.
func (j *job) fail(err error) {
	if errors.Is(err, context.Canceled) {
		err = context.Cause(j.Context)
	}
	s := j.scheduler
	if err == nil || errors.Is(err, context.Canceled) || s.ctx.Err() != nil {
		return
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.failures = append(s.failures, err)
}

// makeRoom ends a job if memory runs short. The one that has had most time is likely to hold most.
func (s *Scheduler) makeRoom() {
	if sysmem.Used() <= s.roomFor {
		return
	}
	s.mutex.Lock()
	leaving := slices.ContainsFunc(s.jobs, (*job).ended)
	candidates := slices.DeleteFunc(slices.Clone(s.jobs), func(j *job) bool { return j.Vital || j.Endless })
	slices.SortStableFunc(candidates, func(a, b *job) int { return cmp.Compare(b.spent, a.spent) })
	s.mutex.Unlock()
	if leaving || len(candidates) == 0 {
		return
	}
	if err := candidates[0].guard.Room(0); err != nil {
		candidates[0].end(err)
	}
}
