package lib

import (
	"strings"

	"github.com/cpnx/cpnx/internal/ml/types"
)

// assembled lists the structures that have no file of their own, since they differ from others only in a type.
func assembled() map[string]func(module) {
	const (
		chars  = "structure Vector = CharVector "
		bytes  = "structure Vector = Word8Vector "
		part   = " datatype 'w part = Part of 'w * int * int fun parts (Part p) = p"
		vector = "slice sequence vectorslice"
		array  = "slice sequence arrayslice"

		sliceOfVector = "type elem = Vector.elem and vector = Vector.vector and slice = Vector.vector part"
		sliceOfArray  = "type elem = Vector.elem and vector = Vector.vector and array = Whole.array " +
			"and slice = Whole.array part and vector_slice = Slice.slice"
	)
	return map[string]func(module){
		"Word":   wordTypeOf(types.Word).define,
		"Word8":  wordTypeOf(types.Word8).define,
		"Word32": wordTypeOf(types.Word32).define,

		"CharVector":  assemble("", "", "charvector sequence Vector"),
		"Word8Vector": assemble("", "", "bytevector sequence Vector"),
		"CharArray":   assemble(chars, "", "monoarray sequence Array"),
		"Word8Array":  assemble(bytes, "", "monoarray sequence Array"),

		"VectorSlice":      assemble("structure Whole = Vector"+part, "type 'a slice = 'a vector part", vector),
		"Word8VectorSlice": assemble(bytes+"structure Whole = Vector"+part, sliceOfVector, vector),
		"CharVectorSlice": assemble(
			chars+"structure Whole = Vector val Part = Substring.substring and parts = Substring.base",
			"type elem = char and vector = string and slice = Substring.substring", vector),
		"ArraySlice": assemble(
			"structure Whole = Array and Slice = VectorSlice"+part, "type 'a slice = 'a array part", array),
		"CharArraySlice": assemble(
			chars+"structure Whole = CharArray and Slice = CharVectorSlice"+part, sliceOfArray, array),
		"Word8ArraySlice": assemble(
			bytes+"structure Whole = Word8Array and Slice = Word8VectorSlice"+part, sliceOfArray, array),
	}
}

// assemble defines a structure by declarations that only it sees, its types, and the files that have the rest.
func assemble(hidden, ownTypes, files string) func(module) {
	return func(m module) {
		m.private().declare("assembled", hidden)
		m.declare("assembled", ownTypes)
		for file := range strings.FieldsSeq(files) {
			m.source(file)
		}
	}
}
