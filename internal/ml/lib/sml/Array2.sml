datatype traversal = RowMajor | ColMajor
local
  datatype 'a grid = Grid of int * int * 'a Array.array
  fun range n = List.tabulate (n, fn i => i)
  fun cells (RowMajor, rows, columns) = fmap (fn i => map (fn j => (i, j)) (range columns)) (range rows)
    | cells (ColMajor, rows, columns) = fmap (fn j => map (fn i => (i, j)) (range rows)) (range columns)
  fun offset (Grid (rows, columns, _), i, j) =
    if i < 0 orelse j < 0 orelse i >= rows orelse j >= columns then raise Subscript else i * columns + j
in
  type 'a array = 'a grid
  fun array (rows, columns, x) = if rows < 0 orelse columns < 0 then raise Size else Grid (rows, columns, Array.array (rows * columns, x))
  fun fromList [] = Grid (0, 0, Array.fromList [])
    | fromList (rows as first :: _) =
      if List.all (fn row => length row = length first) rows then Grid (length rows, length first, Array.fromList (flatten rows))
      else raise Size
  fun dimensions (Grid (rows, columns, _)) = (rows, columns)
  fun nRows grid = #1 (dimensions grid)
  fun nCols grid = #2 (dimensions grid)
  fun sub (grid as Grid (_, _, items), i, j) = Array.sub (items, offset (grid, i, j))
  fun update (grid as Grid (_, _, items), i, j, x) = Array.update (items, offset (grid, i, j), x)
  fun row (grid, i) = Vector.tabulate (nCols grid, fn j => sub (grid, i, j))
  fun column (grid, j) = Vector.tabulate (nRows grid, fn i => sub (grid, i, j))
  fun tabulate order (rows, columns, f) =
    let val made = map (fn (i, j) => (i * columns + j, f (i, j))) (cells (order, rows, columns))
    in Grid (rows, columns, Array.fromList (map (fn (_, x) => x) (sort (fn ((a, _), (b, _)) => a < b) made))) end
  fun fold order f start grid = foldl (fn ((i, j), result) => f (sub (grid, i, j), result)) start (cells (order, nRows grid, nCols grid))
  fun app order f grid = fold order (fn (x, ()) => f x) () grid
  fun modify order f grid = List.app (fn (i, j) => update (grid, i, j, f (sub (grid, i, j)))) (cells (order, nRows grid, nCols grid))
end
