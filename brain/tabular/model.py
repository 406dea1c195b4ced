"""Building a Markov decision process."""

from array import array
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from itertools import pairwise
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from brain.errors import InputError, check_number
from brain.tabular.table import Table

DISCOUNT = 0.95
SUM_TOLERANCE = 2e-6  # admits float32, and six decimals
MAX_REWARD = 1e100


@dataclass(frozen=True)
class State:
    """A handle, which also indexes `v` and `q`."""

    number: int
    _model: object = field(repr=False)

    def __index__(self) -> int:
        return self.number


@dataclass(frozen=True)
class Action:
    """A handle, which also indexes `q[state]`."""

    state: State
    number: int
    _entry: int = field(repr=False)

    def __index__(self) -> int:
        return self.number


class MDP:
    """States have actions, and actions have outcomes. A state with no actions is terminal.

    An outcome is `(next state, probability, reward)`, or `(next state, reward)` if it is certain.
    Probabilities and rewards are checked when the model is first used. Solvers use `discount` if
    they are given none.
    """

    def __init__(self, discount: float = DISCOUNT) -> None:
        self.discount = check_number("discount", discount, 0, 1)
        self.reset()

    def reset(self) -> None:
        """Empty the model. Its old handles are then refused."""
        self._identity = object()
        self._action_counts = array("q")  # by state
        self._owners = array("q")  # the state of each action, in order of creation
        self._entries, self._targets = array("q"), array("q")  # by outcome, like the next two
        self._probabilities, self._rewards = array("d"), array("d")
        self._names: dict[int | tuple[int, int], str] = {}
        self._table: Table | None = None

    def __len__(self) -> int:
        return len(self._action_counts)

    def add_state(self, name: str | None = None) -> State:
        if name is not None:
            self._names[len(self)] = str(name)
        self._action_counts.append(0)
        self._table = None
        return State(len(self) - 1, self._identity)

    def add_action(
        self,
        state: State | int,
        outcomes: Iterable[Sequence[Any]] = (),
        *,
        to: State | int | None = None,
        reward: float | None = None,
        name: str | None = None,
    ) -> Action:
        """Give `outcomes`, or one certain outcome as `to` and `reward`, or add them afterwards."""
        owner = self.number_of(state)
        if to is not None or reward is not None:
            outcomes = [*outcomes, (state if to is None else to, reward or 0)]
        number = self._action_counts[owner]
        try:
            checked = [self._outcome(*_three_parts(outcome)) for outcome in outcomes]
        except InputError as error:
            action = _escaped(str(number if name is None else name))
            raise InputError(f"{self.place(owner)}, action {action}: {error}") from None
        if name is not None:
            self._names[owner, number] = str(name)
        self._action_counts[owner] += 1
        self._owners.append(owner)
        self._table = None
        for outcome in checked:
            self._store(len(self._owners) - 1, *outcome)
        return Action(State(owner, self._identity), number, len(self._owners) - 1)

    def add_outcome(
        self, action: Action, to: State | int, *, probability: float = 1, reward: float = 0
    ) -> None:
        if not isinstance(action, Action) or action.state._model is not self._identity:
            raise InputError(f"{action!r} is not an action of this model")
        self._store(action._entry, *self._outcome(to, probability, reward))

    @classmethod
    def from_transitions(cls, transitions: Any) -> Self:
        """`transitions[state][action]` lists outcomes. Either level may be a dict by name."""
        model, states = cls(), _named(transitions, "the model", "states")
        numbers = {name: model.add_state(name).number for name, _ in states}
        by_name = isinstance(transitions, Mapping)
        for state, (_, actions) in enumerate(states):
            for name, outcomes in _named(actions, model.place(state), "actions"):
                if not _is_list(outcomes):
                    raise InputError(f"{model.place(state)}: each action must list its outcomes")
                listed = (_by_name(o, numbers) for o in outcomes) if by_name else outcomes
                model.add_action(state, listed, name=name)
        _ = model.table
        return model

    @classmethod
    def from_gymnasium(cls, env: Any) -> Self:
        """From a toy-text environment. A step that terminates leads to an added last state."""
        table = getattr(getattr(env, "unwrapped", env), "P", env)
        if not isinstance(table, Mapping):
            raise InputError(f"{env} has no transition table `P`; toy-text environments do")
        end = len(table)
        transitions = [
            [
                [(end if done else to, chance, reward) for chance, to, reward, done in outcomes]
                for _, outcomes in sorted(table[state].items())
            ]
            for state in range(end)
        ]
        model = cls.from_transitions([*transitions, []])
        model._names[end] = "end"
        return model

    @classmethod
    def from_columns(cls, states: int, owners: ArrayLike, *outcomes: ArrayLike) -> Self:
        """Without a Python object for each outcome. The columns are those that `reset` lists."""
        model = cls()
        stores: tuple[array[Any], ...] = (
            model._owners,
            model._entries,
            model._targets,
            model._probabilities,
            model._rewards,
        )
        columns = np.bincount(np.asarray(owners), minlength=states), owners, *outcomes
        for store, column in zip((model._action_counts, *stores), columns, strict=True):
            store.frombytes(np.asarray(column, store.typecode).tobytes())
        return model

    def transitions(self) -> list[list[list[tuple[int, float, float]]]]:
        """What `from_transitions` takes, with outcomes in order of next state."""
        table = self.table
        outcomes = list(zip(*(column.tolist() for column in table[2:]), strict=True))
        return _split(_split(outcomes, table.first_outcome), table.first_pair)

    def name(self, state: int, action: int | None = None) -> str:
        """Of a state, or of one of its actions. One that was given no name goes by its number."""
        if action is None:
            return self._names.get(int(state), str(int(state)))
        return self._names.get((int(state), int(action)), str(int(action)))

    def label(self, state: int, action: int | None = None) -> str:
        """The name, safe to print."""
        return _escaped(self.name(state, action))

    def place(self, state: int) -> str:
        return f"state {self.label(state)}"

    def discount_or_own(self, discount: float | None) -> float:
        return check_number("discount", self.discount if discount is None else discount, 0, 1)

    @property
    def table(self) -> Table:
        if self._table is None:
            self._table = self._checked(self._arranged())
        return self._table

    def _arranged(self) -> Table:
        owners = np.array(self._owners)
        pairs = np.argsort(np.argsort(owners, kind="stable"))[np.array(self._entries)]
        order = np.argsort(pairs * len(self) + np.array(self._targets), kind="stable")
        return Table(
            np.cumulative_sum(np.array(self._action_counts), include_initial=True),
            np.cumulative_sum(np.bincount(pairs, minlength=len(owners)), include_initial=True),
            *(np.array(c)[order] for c in (self._targets, self._probabilities, self._rewards)),
        )

    def _checked(self, table: Table) -> Table:
        if not len(self):
            raise InputError("the model has no states")
        pairs, chances = table.pair_of_outcome, table.probability
        sums, each_pair = np.bincount(pairs, chances, table.pair_count), range(table.pair_count)
        is_chance = (chances >= 0) & (chances <= 1 + SUM_TOLERANCE)
        for cause, owners, values, is_sound in (
            ("probability {} is not from 0 to 1", pairs, chances, is_chance),
            ("reward {} is not within 1e100", pairs, table.reward, abs(table.reward) <= MAX_REWARD),
            ("its probabilities sum to {}, not 1", each_pair, sums, abs(sums - 1) <= SUM_TOLERANCE),
        ):
            if not is_sound.all():
                pair, value = owners[is_sound.argmin()], f"{values[is_sound.argmin()]:.12g}"
                state = int(table.state_of_pair[pair])
                action = self.label(state, pair - table.first_pair[state])
                raise InputError(f"{self.place(state)}, action {action}: {cause.format(value)}")
        is_off = abs(sums - 1) > 1e-15  # a loop would grow the least excess into a gain
        if is_off.any():
            return table._replace(probability=chances / np.where(is_off, sums, 1)[pairs])
        return table

    def number_of(self, state: Any) -> int:
        if isinstance(state, State):
            if state._model is not self._identity:
                raise InputError(f"state {state.number} belongs to another model")
            return state.number
        is_whole = _is_number(state) and (isinstance(state, int | Integral) or state % 1 == 0)
        if not (is_whole and 0 <= state < len(self)):
            raise InputError(f"unknown state {state!r:.40}; there are 0 to {len(self) - 1}")
        return int(state)

    def _outcome(self, to: Any, probability: Any, reward: Any) -> tuple[int, float, float]:
        if not (_is_number(probability) and _is_number(reward)):
            raise InputError(f"{probability!r:.40} and {reward!r:.40} must both be numbers")
        try:
            return self.number_of(to), float(probability), float(reward)
        except OverflowError:
            raise InputError("a number is too large") from None

    def _store(self, entry: int, target: int, probability: float, reward: float) -> None:
        self._entries.append(entry)
        self._targets.append(target)
        self._probabilities.append(probability)
        self._rewards.append(reward)
        self._table = None


def _escaped(name: str) -> str:
    return name if name.isprintable() else repr(name)[1:-1]


def _is_number(value: Any) -> bool:
    return isinstance(value, float | int | Real) and not isinstance(value, bool)


def _is_list(value: Any) -> bool:
    return isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim > 0)


def _three_parts(outcome: Any) -> Sequence[Any]:
    if not (_is_list(outcome) and len(outcome) in (2, 3)):
        raise InputError(f"an outcome is [next state, probability, reward], not {outcome!r:.40}")
    return outcome if len(outcome) == 3 else (outcome[0], 1, outcome[1])


def _named(items: Any, owner: str, kind: str) -> list[tuple[Any, Any]]:
    if isinstance(items, Mapping):
        return list(items.items())
    if not _is_list(items):
        raise InputError(f"{owner} must list its {kind}, not be {items!r:.40}")
    return [(None, item) for item in items]


def _by_name(outcome: Any, numbers: Mapping[Any, int]) -> tuple[int, Any, Any]:
    name, probability, reward = _three_parts(outcome)
    for key in (name, str(name)):  # the keys of a JSON object are strings
        if isinstance(key, Hashable) and key in numbers:
            return numbers[key], probability, reward
    close = get_close_matches(str(name).lower(), map(str, numbers), n=1)
    raise InputError(
        f"unknown state {name!r:.40}" + "".join(f"; did you mean {c!r}?" for c in close)
    )


def _split(items: list[Any], bounds: Any) -> list[Any]:
    return [items[start:end] for start, end in pairwise(bounds)]
