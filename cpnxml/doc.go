// Package cpnxml reads and writes the .cpn files of CPN Tools, says whether CPN Tools will take a net, and mends
// what it would refuse.
//
// [Read] puts the meaning and the drawing of a file into a [cpn.Net]. All else, such as guide lines, window positions
// and unusual spellings, stays with the nearest object as kept XML, which [Write] puts back. Kept XML never
// outranks the model: a change to the net always shows in the file.
package cpnxml
