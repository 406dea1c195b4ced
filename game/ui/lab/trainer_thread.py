"""The trainer's own thread, so that the window never waits for it."""

from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue
from typing import Any

from game.training.run import Run
from game.ui.lab.generation import Chronicler, Generation


class TrainerThread:
    """Trains up to the generation that is asked for, and no further."""

    def __init__(self, run: Run) -> None:
        self.run, self._chronicler = run, Chronicler(run)
        self._target = 0.0
        self._worker = ThreadPoolExecutor(1)
        self._results: SimpleQueue[Generation | Exception] = SimpleQueue()

    def train_to(self, generation: float) -> None:
        if generation != self._target:
            self._target = generation
            self._submit(self._step)

    def change(self, values: Mapping[str, Any]) -> None:
        self._submit(lambda: self.run.change(values))
        self._target = 0  # so that the next `train_to` starts a trainer that was done

    @property
    def has_news(self) -> bool:
        return not self._results.empty()

    def take(self) -> Generation:
        """The next one, if it `has_news`. A failure of the trainer is raised here."""
        result = self._results.get()
        if isinstance(result, Exception):
            raise result
        return result

    def close(self) -> None:
        """Finish the generation in hand, and record any change that is waiting."""
        self._target = 0
        self._worker.shutdown()

    def _step(self) -> None:
        trainer = self.run.trainer
        if trainer.progress.generation < self._target and not trainer.done:
            self._results.put(self._chronicler.step())
            if trainer.progress.generation < self._target:
                self._submit(self._step)

    def _submit(self, job: Callable[[], None]) -> None:
        def guarded() -> None:
            try:
                job()
            except Exception as error:
                self._results.put(error)

        self._worker.submit(guarded)
