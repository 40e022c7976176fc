"""Minimizing the brain on show, slowly enough that the user can watch its links go."""

from collections import deque
from itertools import islice, takewhile

from ...lab.analysis.refinement import TOLERANCE, floor_within
from ...neat import Genome
from ..model.bout_spec import BoutSpec
from .jobs import Jobs

_SECONDS_A_STEP = 1.0


class Minimizer:
    """A background job finds ever smaller genomes, as `neatarena minimize` does, and `update` hands them out."""

    def __init__(self, jobs: Jobs, spec: BoutSpec) -> None:
        self.first = self.smallest = spec.genome
        self.failed = self.stopped = False
        self._jobs, self._task = jobs, spec.match.task
        champion = spec.match.player.champion
        self._rival = champion.rival.brain if champion and champion.rival else None
        self._found: deque[Genome] = deque()
        self._searching, self._waited = True, 0.0
        jobs.submit(f"minimize {id(self)}", self._search, self._ended, self._ended)

    @property
    def done(self) -> bool:
        return not (self._searching or self._found)

    @property
    def verdict(self) -> str:
        before, after = (
            f"{each.link_count:,} links and {each.hidden_count:,} hidden nodes" for each in (self.first, self.smallest)
        )
        if self.smallest is self.first:
            return "Nothing can be taken from this brain without costing fitness."
        return f"Minimized from {before} to {after}."

    def update(self, seconds: float) -> Genome | None:
        """The next genome to show, if it is time for one."""
        self._waited += seconds
        if not self._found or self._waited < _SECONDS_A_STEP:
            return None
        self._waited, self.smallest = 0.0, self._found.popleft()
        return self.smallest

    def _search(self) -> None:
        self._found.clear()  # a job starts again if it had to wait for the compiler
        scorer = self._task.scorer(workers=1)
        scorer.rival = self._rival
        steps = scorer.shrink(self.first, 0, floor_within(TOLERANCE, self._task.fitness.target))
        for step in takewhile(lambda step: step.as_fit, islice(steps, 1, None)):
            if self.stopped or self._jobs.closing.is_set():
                return
            self._found.append(step.genome)

    def _ended(self, error: Exception | None) -> None:
        self._searching, self.failed = False, error is not None
        if error:
            self._jobs.report_error(error)
