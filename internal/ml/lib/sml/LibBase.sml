exception NotFound and Impossible of string and Unimplemented of string
