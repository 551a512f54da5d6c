package order

// queue yields vertices by their score, the highest first, and of equal ones the last to have risen.
type queue struct {
	// heap holds the vertices that wait, and index where each is in it, plus one.
	heap, index  []int
	score, risen []int
	clock        int
}

func newQueue(vertices int) *queue {
	return &queue{index: make([]int, vertices), score: make([]int, vertices), risen: make([]int, vertices)}
}

func (q *queue) before(a, b int) bool {
	return q.score[a] > q.score[b] || q.score[a] == q.score[b] && q.risen[a] > q.risen[b]
}

func (q *queue) put(v, at int) {
	q.heap[at] = v
	q.index[v] = at + 1
}

// raise adds to the score of a vertex, and lets it wait if it does not yet.
func (q *queue) raise(v, by int) {
	q.clock++
	q.score[v] += by
	q.risen[v] = q.clock
	at := q.index[v] - 1
	if at < 0 {
		at = len(q.heap)
		q.heap = append(q.heap, v)
	}
	for ; at > 0 && q.before(v, q.heap[(at-1)/2]); at = (at - 1) / 2 {
		q.put(q.heap[(at-1)/2], at)
	}
	q.put(v, at)
}

func (q *queue) pop() int {
	first, v := q.heap[0], q.heap[len(q.heap)-1]
	at, size := 0, len(q.heap)-1
	for child := 1; child < size; child = 2*at + 1 {
		if child+1 < size && q.before(q.heap[child+1], q.heap[child]) {
			child++
		}
		if !q.before(q.heap[child], v) {
			break
		}
		q.put(q.heap[child], at)
		at = child
	}
	q.put(v, at)
	q.heap = q.heap[:size]
	q.index[first] = 0
	return first
}
