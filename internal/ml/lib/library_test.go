package lib

import (
	"strings"
	"testing"
	"unicode"
)

func TestEveryStructureLoads(t *testing.T) {
	files, _ := sources.ReadDir("sml")
	for _, file := range files {
		name := strings.TrimSuffix(file.Name(), ".sml")
		t.Run(name, func(t *testing.T) {
			defer func() {
				if fault := recover(); fault != nil {
					t.Error(fault)
				}
			}()
			for _, realTime := range []bool{false, true} {
				if loaded := newLibrary(realTime).load(name) != nil; loaded != unicode.IsUpper(rune(name[0])) {
					t.Errorf("loaded: %v", loaded)
				}
			}
		})
	}
}

func TestEveryAssembledStructureLoads(t *testing.T) {
	for name := range assembled() {
		if For(false).load(name) == nil {
			t.Errorf("%s is not loaded", name)
		}
	}
}

func BenchmarkNew(b *testing.B) {
	for b.Loop() {
		newLibrary(false)
	}
}
