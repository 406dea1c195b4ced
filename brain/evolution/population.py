"""A population that your own game loop drives: step the living, remove the dead, evolve."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Annotated, Any, Generic, Self, TypeVar

import msgspec
import numpy as np
from numpy.typing import ArrayLike

from brain.errors import InputError, OrderError, check_count, check_number
from brain.evolution.crossover import Crossover, LayerSwap
from brain.evolution.genetic import GeneticAlgorithm
from brain.evolution.mutation import Uniform
from brain.evolution.selection import Selection, TopTwo
from brain.files import PathLike, naming, parse_document, read_text, write_document
from brain.network import Floats, Network, NetworkFile, Seed

FORMAT, VERSION = "population", 1
MAX_FILE_BYTES = 1 << 30


class Genome(ABC):
    """A brain and its fitness. Subclass it to carry your game's state."""

    def __init__(self, brain: Network) -> None:
        self.brain = brain
        self.fitness = 0.0

    def predict(self, x: ArrayLike) -> Floats:
        return self.brain.predict(x)

    @abstractmethod
    def evaluate_fitness(self) -> float | None:
        """Return the fitness, or set `self.fitness`. Called once the generation is over."""


class Player(Genome):
    """A ready-made genome: add to its `score`, and its fitness is the square, with its sign."""

    def __init__(self, brain: Network) -> None:
        super().__init__(brain)
        self.score = 0.0

    def act(self, x: ArrayLike) -> int:
        """The number of the first largest output."""
        return int(self.predict(x).argmax())

    def evaluate_fitness(self) -> float:
        return self.score * abs(self.score)


Member = TypeVar("Member", bound=Genome)


class _File(msgspec.Struct):
    format: str
    version: Annotated[int, msgspec.Meta(ge=1)]
    generation: Annotated[int, msgspec.Meta(ge=1)]
    seed: Annotated[int, msgspec.Meta(ge=0)]
    mutation_rate: float
    elites: int
    champion: NetworkFile | None
    champion_fitness: float | None
    brains: list[NetworkFile]


class Population(Generic[Member]):
    """`size` players, each made by `player(brain)`.

    By default the best two breed by layer swap, and each parameter of each child gains a uniform
    sample from [-1, 1) with probability `mutation_rate`. `elites` of the best live on unchanged.
    """

    def __init__(
        self,
        size: int,
        player: Callable[[Network], Member] | type[Player] = Player,
        *,
        mutation_rate: float = 0.4,
        elites: int = 0,
        selection: Selection | None = None,
        crossover: Crossover | None = None,
        rng: Seed = None,
    ) -> None:
        self.size = check_count("size", size, 2)
        self.mutation_rate = mutation_rate
        self.elites = check_count("elites", elites, 0, size - 1)
        self.generation = 1
        self.champion: Network | None = None  # a copy of the fittest brain so far
        self.champion_fitness = -math.inf
        self._player: Callable[[Network], Any] = player
        self._selection, self._crossover = selection or TopTwo(), crossover
        self._seed = int(np.random.default_rng(rng).integers(2**63))
        self._alive: dict[int, Member] = {}  # by identity: a player need not be hashable
        self._retired: list[Member] = []

    @property
    def mutation_rate(self) -> float:
        return self._mutation_rate

    @mutation_rate.setter
    def mutation_rate(self, rate: float) -> None:
        self._mutation_rate = check_number("mutation_rate", rate, 0, 1)

    @property
    def alive(self) -> list[Member]:
        """A snapshot, so you may remove players while you loop over it."""
        return list(self._alive.values())

    def initialize(
        self,
        *sizes: int,
        activation: str = "relu",
        output_activation: str = "softmax",
        init: str = "glorot",
    ) -> Self:
        """Make the first generation, with random brains of these layer sizes."""
        if self._alive or self._retired:
            raise OrderError("the population is already initialized")
        rngs = np.random.default_rng([self._seed, 0]).spawn(self.size)
        self._populate([Network(sizes, activation, output_activation, rng, init) for rng in rngs])
        return self

    def remove(self, player: Member) -> None:
        """Retire a player who died. One who is not alive is ignored."""
        if self._alive.pop(id(player), None) is not None:
            self._retired.append(player)

    def evolve(self) -> bool:
        """Breed the next generation if nobody is alive. Returns whether it did."""
        self._check_initialized("evolve")
        if self._alive:
            return False
        for player in self._retired:
            if (fitness := player.evaluate_fitness()) is not None:
                player.fitness = fitness
        model = self._retired[0].brain
        algorithm = GeneticAlgorithm(
            [player.brain.get_weights() for player in self._retired],
            selection=self._selection,
            crossover=self._crossover or LayerSwap(model.sizes),
            mutation=Uniform(1.0, self.mutation_rate),
            elites=self.elites,
            rng=np.random.default_rng([self._seed, self.generation]),
        )
        algorithm.ask()
        algorithm.tell([player.fitness for player in self._retired])
        self._populate([model.clone().set_weights(weights) for weights in algorithm.ask()])
        if algorithm.best_fitness >= self.champion_fitness:
            self.champion = model.clone().set_weights(algorithm.best)
            self.champion_fitness = algorithm.best_fitness
        self.generation += 1
        return True

    def save(self, path: PathLike) -> None:
        """Write this generation's brains and the champion. The players' own state is not kept."""
        self._check_initialized("save")
        champion = self.champion.to_document() if self.champion else None
        document = _File(
            FORMAT,
            VERSION,
            self.generation,
            self._seed,
            self.mutation_rate,
            self.elites,
            champion,
            self.champion_fitness if champion else None,
            [player.brain.to_document() for player in (*self._retired, *self.alive)],
        )
        write_document(path, document)

    @classmethod
    def load(
        cls,
        path: PathLike,
        player: Callable[[Network], Member] | type[Player] = Player,
        *,
        selection: Selection | None = None,
        crossover: Crossover | None = None,
    ) -> Self:
        """Start the saved generation afresh. A file holds no code, so pass your parts again."""
        saved = parse_document(path, read_text(path, MAX_FILE_BYTES), _File, FORMAT, VERSION)
        with naming(f"{path} is damaged"):
            brains = [Network.from_document(document) for document in saved.brains]
            if len({brain.sizes for brain in brains}) > 1:
                raise InputError("its brains differ in size")
            population = cls(
                len(brains),
                player,
                mutation_rate=saved.mutation_rate,
                elites=saved.elites,
                selection=selection,
                crossover=crossover,
            )
            if saved.champion and saved.champion_fitness is not None:
                population.champion = Network.from_document(saved.champion)
                population.champion_fitness = saved.champion_fitness
        population.generation, population._seed = saved.generation, saved.seed
        population._populate(brains)
        return population

    def _populate(self, brains: list[Network]) -> None:
        players = [self._player(brain) for brain in brains]
        self._alive, self._retired = {id(player): player for player in players}, []

    def _check_initialized(self, call: str) -> None:
        if not (self._alive or self._retired):
            raise OrderError(f"call initialize before {call}")
