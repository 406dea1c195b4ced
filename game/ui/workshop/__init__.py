"""The workshop: pages on which to set up, compare, keep and poke, with no terminal."""
