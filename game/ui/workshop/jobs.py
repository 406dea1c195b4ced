"""Slow work, kept off the window's thread."""

from collections.abc import Callable
from concurrent.futures import Executor, Future
from typing import Generic, TypeVar

from brain.errors import InputError

Result = TypeVar("Result")

USERS_ERRORS = (InputError, OSError)
_NOTHING = object()


def message_of(error: BaseException) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return str(error)


class Latest(Generic[Result]):
    """The answer to a question that keeps changing. Those asked while it is busy are skipped."""

    def __init__(self, workers: Executor) -> None:
        self.result: Result | None = None
        self.error = ""
        self._workers = workers
        self._job: Future[Result] | None = None
        self._wanted = self._asked = _NOTHING

    @property
    def is_current(self) -> bool:
        return self._job is None and self._asked == self._wanted

    def ask(self, question: object, work: Callable[[], Result]) -> Result | None:
        """Returns the last answer that there is, which may be to an earlier question."""
        self._wanted = question
        if self._job and self._job.done():
            job, self._job = self._job, None
            try:
                self.result, self.error = job.result(), ""
            except USERS_ERRORS as error:
                self.result, self.error = None, message_of(error)
        if self._job is None and question != self._asked:
            self._asked, self._job = question, self._workers.submit(work)
        return self.result
