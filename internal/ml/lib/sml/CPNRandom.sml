fun int n = discrete (0, n - 1)
fun real bound = bound * uniform (0.0, 1.0)
val normal = normal
