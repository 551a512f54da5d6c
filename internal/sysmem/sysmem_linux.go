package sysmem

import (
	"fmt"
	"io/fs"
	"math"
	"os"
	"path"
	"strconv"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	// addressMargin is the address space that is left for what nobody asks about: the heap's next arenas, new threads,
	// and the way out.
	addressMargin = 160 << 20
	// firstArena is about what a process can hold before it needs more addresses than it started with.
	firstArena = 56 << 20
)

func addressLimit() int64 {
	var limit unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_AS, &limit) != nil {
		return math.MaxInt64
	}
	return int64(min(limit.Cur, math.MaxInt64))
}

// canMap reports whether ulimit -v leaves addresses for so many bytes more.
func canMap(bytes int64) bool {
	limit := addressLimit()
	if limit == math.MaxInt64 || Used()+bytes <= firstArena {
		return true
	}
	mapped, _ := number(os.DirFS("/"), "proc/self/status", "VmSize:")
	return mapped<<10+bytes+addressMargin <= limit
}

// programBytes returns the pages of the program itself, which the runtime does not count.
func programBytes() int64 {
	// writableData allows for the program's variables, and for the code that it takes to report a limit.
	const writableData = 4 << 20
	var size, resident, fromFiles int64
	text, _ := os.ReadFile("/proc/self/statm") // a failure shows in Sscan
	if _, err := fmt.Sscan(string(text), &size, &resident, &fromFiles); err != nil {
		return usualProgramBytes
	}
	return fromFiles*int64(os.Getpagesize()) + writableData
}

func available() int64 { return availableIn(os.DirFS("/"), addressLimit()) }

// availableIn returns the least room that the machine, the address space limit and the control groups leave.
func availableIn(root fs.FS, addressSpace int64) int64 {
	room := int64(assumedAvailable)
	if kib, ok := number(root, "proc/meminfo", "MemAvailable:"); ok {
		room = kib << 10
	}
	mapped, _ := number(root, "proc/self/status", "VmSize:")
	room = min(room, addressSpace-mapped<<10)
	within := func(dir, limitFile, heldKey string) {
		if limit, ok := number(root, path.Join(dir, limitFile), ""); ok {
			held, _ := number(root, path.Join(dir, "memory.stat"), heldKey)
			room = min(room, limit-held)
		}
	}
	within("sys/fs/cgroup/memory", "memory.limit_in_bytes", "total_rss ")
	group, _ := line(root, "proc/self/cgroup", "0::")
	for group = path.Join("/", group); ; group = path.Dir(group) {
		within(path.Join("sys/fs/cgroup", group), "memory.max", "anon ")
		if group == "/" {
			return max(room, 0)
		}
	}
}

// line returns the rest of the first line of a file that starts with key.
func line(root fs.FS, file, key string) (string, bool) {
	text, _ := fs.ReadFile(root, file) // a missing file has no such line
	for line := range strings.Lines(string(text)) {
		if rest, ok := strings.CutPrefix(line, key); ok {
			return strings.TrimSpace(rest), true
		}
	}
	return "", false
}

func number(root fs.FS, file, key string) (int64, bool) {
	text, _ := line(root, file, key)
	n, err := strconv.ParseInt(strings.TrimSuffix(text, " kB"), 10, 64)
	if err != nil {
		return 0, false
	}
	return n, true
}

func preferHugePages(array []byte) { advise(array, unix.MADV_HUGEPAGE) }

func discard(array []byte) { advise(array, unix.MADV_DONTNEED) }

// advise applies a hint to the pages that lie wholly inside a large array. A refused hint costs only speed.
func advise(array []byte, advice int) {
	const worthACall = 2 << 20
	if len(array) < worthACall {
		return
	}
	page := os.Getpagesize()
	array = array[-uintptr(unsafe.Pointer(&array[0]))%uintptr(page):]
	_ = unix.Madvise(array[:len(array)/page*page], advice)
}
