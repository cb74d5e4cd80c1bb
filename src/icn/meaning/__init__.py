"""Finding by meaning: the optional model, its vectors, and the process that makes them."""
