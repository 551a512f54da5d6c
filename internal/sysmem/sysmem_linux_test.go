package sysmem

import (
	"math"
	"testing"
	"testing/fstest"
)

func TestAvailableIsTheTightestLimit(t *testing.T) {
	for name, test := range map[string]struct {
		files        map[string]string
		addressSpace int64
		want         int64
	}{
		"machine":       {nil, math.MaxInt64, 8000 << 10},
		"address space": {nil, 3000 << 10, 2000 << 10},
		"parent group": {map[string]string{
			"sys/fs/cgroup/a/b/memory.max": "max\n",
			"sys/fs/cgroup/a/memory.max":   "5000\n",
			"sys/fs/cgroup/a/memory.stat":  "anon 1000\nfile 3000\n",
		}, math.MaxInt64, 4000},
		"version 1 group": {
			map[string]string{"sys/fs/cgroup/memory/memory.limit_in_bytes": "7000\n"}, math.MaxInt64, 7000,
		},
	} {
		root := fstest.MapFS{
			"proc/meminfo":     {Data: []byte("MemTotal: 9000 kB\nMemAvailable:   8000 kB\n")},
			"proc/self/status": {Data: []byte("VmSize:\t 1000 kB\n")},
			"proc/self/cgroup": {Data: []byte("0::/a/b\n")},
		}
		for file, text := range test.files {
			root[file] = &fstest.MapFile{Data: []byte(text)}
		}
		if got := availableIn(root, test.addressSpace); got != test.want {
			t.Errorf("%s: %d bytes available, want %d", name, got, test.want)
		}
	}
}

func TestDiscardStaysInsideTheArray(t *testing.T) {
	array := Large[uint32](2 << 20)
	for i := range array {
		array[i] = 1
	}
	from, to := 3, len(array)-3
	Discard(array[from:to])
	if array[from-1] != 1 || array[to] != 1 || array[len(array)/2] != 0 {
		t.Errorf("before %d, inside %d, after %d; want 1, 0, 1", array[from-1], array[len(array)/2], array[to])
	}
}
