package effort

import (
	"unsafe"

	"github.com/cpnx/cpnx/internal/sysmem"
)

// Grow makes room for so many more elements in a list, if the memory guard allows.
func Grow[T any](m *Meter, list *[]T, more int) error {
	if len(*list)+more <= cap(*list) {
		return nil
	}
	return enlarge(m, list, more)
}

func enlarge[T any](m *Meter, list *[]T, more int) error {
	var element T
	size := max(len(*list)+more, 2*cap(*list), 16)
	if err := sysmem.Claim(m.ctx, int64(size)*int64(unsafe.Sizeof(element))); err != nil {
		return err
	}
	*list = append(make([]T, 0, size), *list...)
	return nil
}

// Push appends to a list, if the memory guard allows.
func Push[T any](m *Meter, list *[]T, element T) error {
	if len(*list) == cap(*list) {
		if err := enlarge(m, list, 1); err != nil {
			return err
		}
	}
	*list = append(*list, element)
	return nil
}

// Cover lengthens with zeros a list that never shrinks, until it has an element at an index.
func Cover[T any, Index ~int32](m *Meter, list *[]T, at Index) error {
	if int(at) < len(*list) {
		return nil
	}
	if err := enlarge(m, list, int(at)+1-len(*list)); err != nil {
		return err
	}
	*list = (*list)[:cap(*list)]
	return nil
}
