type real = real
