"""Where players meet courses: the compiled kernels and their Python faces."""
