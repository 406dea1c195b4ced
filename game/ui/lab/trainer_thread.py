"""The trainer's own thread, so that the window never waits for it."""

from collections.abc import Callable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from queue import SimpleQueue
from typing import Any

from game.training.run import Run
from game.ui.lab.generation import Chronicler, Generation


class TrainerThread:
    """Trains up to the generation that is asked for, and no further."""

    def __init__(self, run: Run) -> None:
        self.run, self._chronicler = run, Chronicler(run)
        self._target = 0
        self._job: Future[None] | None = None
        self._worker = ThreadPoolExecutor(1)
        self._results: SimpleQueue[Generation | Exception] = SimpleQueue()

    def train_to(self, generation: int) -> None:
        """Call it in every tick."""
        self._target = generation
        if (self._job is None or self._job.done()) and self._has_work:
            self._job = self._submit(self._step)

    def change(self, values: Mapping[str, Any]) -> None:
        self._submit(lambda: self.run.change(values))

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

    @property
    def _has_work(self) -> bool:
        return self.run.trainer.progress.generation < self._target and not self.run.trainer.done

    def _step(self) -> None:
        """One generation a job, so that a change never waits for more."""
        if self._has_work:
            self._results.put(self._chronicler.step())
        if self._has_work:
            self._job = self._submit(self._step)

    def _submit(self, job: Callable[[], None]) -> Future[None]:
        def guarded() -> None:
            try:
                job()
            except Exception as error:
                self._results.put(error)

        return self._worker.submit(guarded)
