package store

import "sync"

// leastPart is the fewest items that are worth a goroutine.
const leastPart = 1 << 14

// Split cuts the numbers below n into parts, at most one for each worker, works on them all at once, and
// returns how many there were.
func Split(n, workers int, work func(part, from, to int)) (parts int) {
	parts = min(workers, 1+n/leastPart)
	start := func(part int) int { return n / parts * part }
	var group sync.WaitGroup
	for part := range parts - 1 {
		group.Go(func() { work(part, start(part), start(part+1)) })
	}
	work(parts-1, start(parts-1), n)
	group.Wait()
	return parts
}
