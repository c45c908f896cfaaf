"""Runs bots and the coach in a browser, where nothing slow may hold up the table service's own worker.

A bot's move is one question to a worker that has only the search. A hint, a review or a study asks the search many
times from Python, so it goes to a worker with a second Python, which starts when it is first needed.
"""

import asyncio
import json
import pickle
import secrets
import traceback
from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Any, TypeVar

from bzzz import BzzzError, Game, Move
from bzzz.api import jobs
from bzzz.api.comparison import Comparisons
from bzzz.bots import searching
from bzzz.bots.levels import WITHOUT_SEARCH, read_level
from bzzz.browser import search
from bzzz.game.base import state_of
from bzzz.game.convert import from_core
from bzzz.game.errors import Refused
from bzzz.rules.rng import SEED_MASK

T = TypeVar("T")

_RESULTS_KEPT = 16


class PythonWorker:
    """A worker with its own Python. With `lab`, it first fetches the lab's libraries."""

    def __init__(self, host: Any, lab: bool = False) -> None:
        self._worker = host.pythonWorker(lab)

    async def run(self, kind: str, function: Callable[..., T], /, *arguments: Any) -> T:
        outcome = await self._worker.run(pickle.dumps((function, arguments)))
        if outcome.refusal:
            raise Refused(outcome.refusal)
        result: T | BzzzError = pickle.loads(outcome.value.to_bytes())
        if isinstance(result, BzzzError):
            raise result
        return result

    async def stop(self) -> None:
        self._worker.stop()


def work(host: Any) -> Callable[[Any], bytes]:
    """Prepares such a worker, and returns what does its jobs."""
    searching.run = search.through(lambda question: host.searchNow(question).to_bytes())

    def run(job: Any) -> bytes:
        function, arguments = pickle.loads(job.to_bytes())
        try:
            return pickle.dumps(function(*arguments))
        except BzzzError as error:
            return pickle.dumps(error)
        except Exception:
            traceback.print_exc()
            return pickle.dumps(Refused("worker_failed"))

    return run


class BrowserJobs:
    """A `bzzz.tables.bots.Bots` and a `bzzz.api.routing.Jobs`."""

    def __init__(self, host: Any) -> None:
        self._host, self._coach = host, PythonWorker(host)
        self.comparisons = Comparisons(lambda: PythonWorker(host, lab=True))
        self._asked: dict[tuple[Any, ...], asyncio.Task[Any]] = {}

    async def move(
        self, table: str, game: Game, seat: int, bot: str, rank: Callable[[], int], on_compiling: Callable[[], None]
    ) -> tuple[Move, None]:
        if bot in WITHOUT_SEARCH:
            return jobs.choose(bot, jobs.Decision.of(game, seat)), None
        seed = secrets.randbits(SEED_MASK.bit_length())
        question = search.question(read_level(bot), game.ruleset.numbers, state_of(game), seat, seed)
        return from_core(game.ruleset, search.read_answer((await self._host.search(question)).to_bytes())), None

    async def hint(self, name: Hashable, game: Game, seat: int) -> dict[str, Any]:
        if any(question[0] is jobs.review and not task.done() for question, task in self._asked.items()):
            await self._coach.stop()  # whoever wanted that review has gone back to playing
        return await self._ask((jobs.hint, name, seat), jobs.hint, jobs.Decision.of(game, seat))

    async def review(self, record: bytes, chart_only: bool = False) -> bytes:
        job = jobs.chart if chart_only else jobs.review
        return await self._ask((job, record), job, record)

    async def judge(self, record: bytes, at: int, move: Move) -> bytes:
        return await self._ask((jobs.judge, record, at, move), jobs.judge, record, at, move)

    async def read_file(self, job: Callable[[bytes], T], content: bytes) -> T:
        if getattr(job, "func", job) is not jobs.study:
            return job(content)
        lab = PythonWorker(self._host, lab=True)
        try:
            return await lab.run("study", job, content)
        finally:
            await lab.stop()

    async def of_ruleset(self, job: Callable[[bytes], T], ruleset: dict[str, Any]) -> T:
        answer: T = _of_ruleset(job, json.dumps(ruleset).encode())
        return answer

    async def _ask(self, question: tuple[Any, ...], job: Callable[..., T], *arguments: Any) -> T:
        """Has the coach do a job, unless it has done the same one lately or is doing it."""
        task = self._asked.pop(question, None)
        if task is None or (task.done() and task.exception()):
            task = asyncio.create_task(self._coach.run("coach", job, *arguments))
        self._asked = dict([*self._asked.items(), (question, task)][-_RESULTS_KEPT:])
        answer: T = await asyncio.shield(task)
        return answer


@lru_cache(maxsize=_RESULTS_KEPT)
def _of_ruleset(job: Callable[[bytes], Any], content: bytes) -> Any:
    return job(content)
