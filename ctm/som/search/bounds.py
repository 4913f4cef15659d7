"""Winners at narrow radii, where models move little: skip the nodes that cannot have caught up.

Inputs are grouped by their part of the map. For each group and node we keep a lower bound on how
much farther that node is than the winner, for any input of the group. A model that moves by δ
changes any distance by at most δ, so only the nodes whose bound runs out need scoring again.
"""

import numpy as np

from ctm._util.arrays import blocks
from ctm._util.threads import spread
from ctm.som.lattice import Lattice
from ctm.som.search.exact import Scorer, lengths

GROUP = 256  # Inputs that share their bounds.


class BoundedSearch:
    """Finds the same winners as `nearest`, for a series of slowly changing models."""

    def __init__(self, inputs: np.ndarray, winners: np.ndarray, lattice: Lattice) -> None:
        row, col = np.divmod(winners, lattice.cols)
        band = row // max(1, round(np.sqrt(GROUP * lattice.size / len(inputs))))
        order = np.lexsort([np.where(band % 2, -col, col), band])  # A path that snakes down.
        self.groups = [np.sort(order[part]) for part in blocks(len(inputs), GROUP)]
        self.leads = np.zeros((len(self.groups), lattice.size))
        self.inputs, self.winners = inputs, winners
        self.models: np.ndarray | None = None

    def __call__(self, models: np.ndarray) -> np.ndarray:
        """Find the winners among `models`, which must not be changed afterwards."""
        drift = np.zeros(len(models)) if self.models is None else lengths(models - self.models)
        scorer, winners = Scorer(models, self.inputs.dtype), np.empty_like(self.winners)

        def search(group: int) -> None:
            members, leads = self.groups[group], self.leads[group]
            leads -= drift + drift[self.winners[members]].max()
            nodes, inputs = np.flatnonzero(leads <= 0), self.inputs[members]
            scores, slack, length = scorer.scores(inputs, nodes)
            winners[members] = scorer.winners(inputs, nodes, scores, slack)
            # A score lower by g means a squared distance larger by 2g. Errors count against us.
            best = scores.max(axis=1) - slack
            scores -= best[:, None]
            behind = -2.0 * np.minimum(0, scores.max(axis=0), dtype=np.float64)
            squared = max(0.0, float((length**2 * 1.0001 - 2 * best).max()))
            leads[nodes] = (np.sqrt(squared + behind) - np.sqrt(squared)) * scorer.frame.scale

        spread(search, range(len(self.groups)))
        self.models, self.winners = models, winners
        return winners
