"""A Redis of our own: installing the program, and running it as a child."""
