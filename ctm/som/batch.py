"""The batch rule: find every input's winner, then average the inputs around each node.

There are three ways to find the winners, and all give the same ones: `nearest` scores every node,
`QuickSearch` serves while the radius falls, and `BoundedSearch` once the models hardly move.
"""

from functools import cached_property
from hashlib import sha256

import numpy as np

from ctm._util import Report
from ctm.som.averaging import NO_WEIGHT, Gaussian, Tally, bubble_models
from ctm.som.lattice import Lattice
from ctm.som.search.exact import BoundedSearch, nearest
from ctm.som.search.quick import QuickSearch

MAX_EXTRA_EPOCHS = 500


class Batch:
    """A map in training: its `models`, the inputs' `winners`, and the `changes` in each epoch."""

    def __init__(
        self, inputs: np.ndarray, models: np.ndarray, winners: np.ndarray, lattice: Lattice
    ) -> None:
        self.inputs, self.winners, self.lattice = inputs, winners, lattice
        self.changes: list[int] = []
        self._tally = Tally(inputs, lattice)
        self._bounded: BoundedSearch | None = None
        self._made: np.ndarray | Gaussian = models  # Or the kernel that would give them.

    def train(
        self, radii: list[float], neighborhood: str, hold: float | None, report: Report
    ) -> None:
        """Run an epoch at each radius, then any more at `hold` until the winners rest or cycle."""
        schedule = radii + ([] if hold is None else [hold] * MAX_EXTRA_EPOCHS)
        seen = set()
        for epoch, radius in enumerate(schedule, start=1):
            if epoch > len(radii):
                if (state := self._state(radius, neighborhood)) in seen:
                    break
                seen.add(state)
            coming = schedule[epoch : epoch + 3]
            steady = (coming == [radius] * 3 and radius < 3) or epoch > len(radii)
            winners = self._epoch(radius, neighborhood, steady, last=not coming)
            self.changes.append(int(np.count_nonzero(winners != self.winners)))
            self.winners = winners
            if epoch >= len(radii) and radius == hold and not self.changes[-1]:
                break
            report(epoch, min(len(schedule), max(len(radii), epoch + 1)))

    @property
    def models(self) -> np.ndarray:
        """The models as they stand, a row per node."""
        if isinstance(self._made, Gaussian):
            self._made = self._made.models(self._tally)
        return self._made

    def _state(self, radius: float, neighborhood: str) -> bytes:
        """Digest all that later epochs depend on: a run that comes back to it cycles for ever.

        The winners are not all. Models with no weight keep older vectors, and the rounding in the
        sums can settle a tie. Either may yet end what looks like a cycle.
        """
        state = sha256(self.winners.data)
        weights = Gaussian(self.lattice, radius, self.winners).weights
        if neighborhood == "bubble" or weights.min() < NO_WEIGHT:
            state.update(self.models.data)
        self._tally.move(self.winners)
        state.update(self._tally.sums.view(np.uint64).sum(axis=1).data)  # Adding bits is quick.
        return state.digest()

    def _epoch(self, radius: float, neighborhood: str, steady: bool, last: bool) -> np.ndarray:
        if neighborhood == "bubble":
            self._tally.move(self.winners)
            self._made = bubble_models(self.lattice, radius, self._tally, self.models)
        else:
            kernel = Gaussian(self.lattice, radius, self.winners)
            if not (steady or last or self._bounded) and (found := self._quick(kernel)) is not None:
                self._made = kernel
                return found
            previous = self.models if kernel.weights.min() < NO_WEIGHT else None
            self._made = kernel.models(self._tally, previous)
        if steady and not self._bounded and len(self.inputs) >= 1_000:
            self._bounded = BoundedSearch(self.inputs, self.winners, self.lattice)
        if self._bounded:
            return self._bounded(self.models)
        return nearest(self.inputs, self.models)

    @cached_property
    def _quick(self) -> QuickSearch:
        return QuickSearch(self._tally, self.lattice)
