"""A game of your own drives the evolution: step the living, remove the dead, evolve."""

import random

import brain

GOAL = 50  # pipes


class Bird(brain.Genome):
    def __init__(self, net: brain.Network) -> None:
        super().__init__(net)
        self.height, self.climb, self.frames = 0.5, 0.0, 0

    def fly(self, gap: float) -> None:
        glide, flap = self.predict([10 * (self.height - gap), 50 * self.climb])
        self.climb = 0.02 if flap > glide else self.climb - 0.003
        self.height += self.climb
        self.frames += 1

    def evaluate_fitness(self) -> float:
        return self.frames


random.seed(0)
flock = brain.Population(50, Bird, elites=2, rng=0).initialize(2, 4, 2)
pipes = 0
while pipes < GOAL:
    gap = random.uniform(0.25, 0.75)
    for distance in reversed(range(40)):
        for bird in flock.alive:
            bird.fly(gap)
            if not 0 < bird.height < 1 or (distance < 5 and abs(bird.height - gap) > 0.08):
                flock.remove(bird)
    pipes += 1
    if flock.evolve():  # does nothing while any bird is alive
        print(f"generation {flock.generation - 1} fell at pipe {pipes}")
        pipes = 0

print(f"generation {flock.generation} passed {GOAL} pipes")
flock.alive[0].brain.save("bird.json")
