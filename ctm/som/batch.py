"""The batch rule: find every input's winner, then average the inputs around each node.

`QuickSearch` finds the same winners as `nearest`, which scores every node, with less work.
"""

from functools import cached_property
from hashlib import sha256

import numpy as np

from ctm._util import Report
from ctm.som.averaging import NO_WEIGHT, Gaussian, Tally, bubble_models
from ctm.som.lattice import Lattice
from ctm.som.search.exact import nearest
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
            self._average(radius, neighborhood, final=epoch >= len(radii))
            pace = np.ptp(schedule[max(0, epoch - 2) : max(2, epoch)]) / radius
            winners = self._quick(self._made, self.winners, pace, len(schedule) - epoch)
            if winners is None:
                winners = nearest(self.inputs, self.models)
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

    def _average(self, radius: float, neighborhood: str, final: bool) -> None:
        """Make the next models, or only their kernel if the run goes on and all have weight."""
        if neighborhood == "bubble":
            self._tally.move(self.winners)
            self._made = bubble_models(self.lattice, radius, self._tally, self.models)
            return
        kernel = Gaussian(self.lattice, radius, self.winners)
        least = kernel.weights.min()
        if final or least < 1e-9:  # Single precision cannot carry such faint weights.
            self._made = kernel.models(self._tally, self.models if least < NO_WEIGHT else None)
        else:
            self._made = kernel

    @cached_property
    def _quick(self) -> QuickSearch:
        return QuickSearch(self._tally, self.lattice)
