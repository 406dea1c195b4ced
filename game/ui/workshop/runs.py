"""The run that the window watches, and the change to another."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from game.training.run import Run, open_run
from game.ui.lab.session import Speed
from game.ui.scenes.evolution import Evolution
from game.ui.scenes.loading import Loading
from game.ui.shell import Scene, Shell


class WatchedRuns:
    """`runs` ends with the one on show. Each before it was saved, closed and told to `left`."""

    def __init__(
        self,
        shell: Shell,
        speed: Speed = "auto",
        exit_when_done: bool = False,
        left: Callable[[Run], object] = lambda _: None,
    ) -> None:
        self._shell, self._left = shell, left
        self.runs: list[Run] = []
        self._speed, self._exit_when_done = speed, exit_when_done

    @property
    def threads(self) -> int | None:
        return self.runs[-1].trainer.threads if self.runs else None

    def is_watching(self, folder: Path) -> bool:
        return bool(self.runs) and self.runs[-1].folder.resolve() == folder.resolve()

    def start(self, values: Mapping[str, Any], out: Path | None) -> Run:
        return open_run(values, out, None, self.threads)

    def resume(self, folder: Path) -> Run:
        return open_run({}, None, folder, self.threads)

    def show(self, run: Run) -> None:
        """In place of every scene. Closing one may wait for a generation, so Loading does that."""
        leaving, last = self._shell.scenes[::-1], self.runs[-1:]
        self._exit_when_done &= not last
        self.runs.append(run)

        def prepare() -> Scene:
            for scene in leaving:
                scene.close()
            for each in last:
                self._leave(each)
            return Evolution(self._shell, self.runs, self._again, self._speed, self._exit_when_done)

        self._shell.scenes[:] = [Loading(self._shell, prepare)]

    def _again(self) -> Run:
        self._leave(self.runs[-1])
        return self.runs[-1].another()

    def _leave(self, run: Run) -> None:
        run.close()
        self._left(run)
