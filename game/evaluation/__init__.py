"""How well policies play: survival, traces of single runs, and a person's game against them."""
