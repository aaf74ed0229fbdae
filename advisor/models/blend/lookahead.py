"""Scoring an experiment by what it would tell about all the doubtful candidates, not just about itself."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg.blas import sger
from scipy.special import ndtr, ndtri

from advisor.arrays import Floats, Ints
from advisor.models.blend.process import Process
from advisor.models.protocol import Request

OPTIONS = 200  # the shortlist for a small batch
WITNESSES = 500  # doubtful candidates that stand for the whole pool
SETTLED = 0.1  # the worth of knowing the option's own class, in witnesses. It matters in a small pool
DISSENT = 2.0  # how strongly an option is favoured when the members disagree about it


def draw_shortlist(risk: Floats, free: Ints, request: Request) -> Ints:
    """Draw without replacement, in proportion to the risk (the Gumbel top-k trick)."""
    count = OPTIONS + 2 * request.size
    if len(free) <= count:
        return free
    keys = np.log(risk[free] + 1e-12) + request.rng.gumbel(size=len(free))
    return free[np.sort(np.argpartition(-keys, count)[:count])]


def draw_witnesses(risk: Floats, request: Request) -> tuple[Ints, Floats]:
    """Candidates drawn in proportion to their risk, and how many each one stands for."""
    chance = np.minimum(1, (WITNESSES + request.size) * (risk + 1e-12) / (risk + 1e-12).sum())
    rows = np.flatnonzero(request.rng.random(len(risk)) < chance)
    return rows, 1 / chance[rows]


class Outlook:
    """One process's covariances between the options and the witnesses, as they shrink with each believed option."""

    def __init__(self, process: Process, options: Ints, witnesses: Ints) -> None:
        rows = np.r_[options, witnesses]
        self.options, self.witnesses = slice(len(options)), slice(len(options), None)
        covariance = process.covariance(options, rows).astype(np.float32)
        self.among, self.across = covariance[:, self.options].copy(), covariance[:, self.witnesses].copy()
        self.variance, self.noise = process.variance[rows], process.chosen.noise

    def precision(self) -> Floats:
        """For each option, the fall in a candidate's variance per squared covariance with it."""
        return 1 / (self.variance[self.options] + self.noise)

    def scores(self) -> Floats:
        raise NotImplementedError

    def believe(self, option: int) -> None:
        """A believed result leaves the mean as it is, and takes a rank-one term from the covariance.

        A label is believed to tell as much as a number. Believing only what it does tell would crowd the batch.
        """
        root = np.float32(np.sqrt(self.precision()[option]))
        most = np.sqrt(self.variance, dtype=np.float32)  # rounding must not take more than there is
        step = np.clip(root * np.concatenate([self.among[option], self.across[option]]), -most, most)
        self.among = sger(-1, step[self.options], step[self.options], a=self.among.T, overwrite_a=True).T
        self.across = sger(-1, step[self.witnesses], step[self.options], a=self.across.T, overwrite_a=True).T
        self.variance = np.maximum(self.variance - step**2, 1e-3 * self.variance)


class ClassOutlook(Outlook):
    """The process gives the covariances; the mean is set so as to give the blend's `chance` of the class.

    `stakes` and `chance` are for the options and then the witnesses. `dissent` is the members' sd at each option.
    """

    def __init__(
        self,
        process: Process,
        options: Ints,
        witnesses: Ints,
        stakes: Floats,
        chance: Floats,
        dissent: Floats,
        cut: float,
    ) -> None:
        super().__init__(process, options, witnesses)
        self.stakes, self.appeal, self.cut = stakes, np.exp(DISSENT * dissent), cut
        self.mean = ndtri(chance.clip(1e-4, 1 - 1e-4)) * np.sqrt(self.variance + self.noise)

    def scores(self) -> Floats:
        """What a label would tell about the witnesses and settle by itself, times the option's risk and appeal."""
        z = self.mean[self.options] * np.sqrt(self.precision())
        chance = ndtr(z).clip(1e-6, 1 - 1e-6)
        information = np.exp(-z * z) / (2 * np.pi * chance * (1 - chance))  # Fisher's, of a label against a number
        worth = self._told(information * self.precision()) + SETTLED * self.stakes[self.options]
        return worth * np.minimum(chance / self.cut, (1 - chance) / (1 - self.cut)) * self.appeal

    def _told(self, precision: Floats) -> Floats:
        """The squared share of each witness's variance removed, weighted by its doubt."""
        total = self.variance[self.witnesses] + self.noise
        z = self.mean[self.witnesses] / np.sqrt(total)
        doubt = self.stakes[self.witnesses] * np.exp(-0.5 * z * z - 0.5 * (z - ndtri(self.cut)) ** 2) / total**2
        fourth = np.square(self.across)
        return precision**2 * (np.square(fourth, out=fourth) @ doubt.astype(np.float32))


class NumberOutlook(Outlook):
    """An option is worth the share of each witness's variance that it would remove, weighted by what is at stake."""

    def __init__(self, process: Process, options: Ints, witnesses: Ints, stakes: Floats) -> None:
        super().__init__(process, options, witnesses)
        self.stakes = (stakes / (self.variance[self.witnesses] + self.noise)).astype(np.float32)

    def scores(self) -> Floats:
        return self.precision() * (np.square(self.across) @ self.stakes)


@dataclass
class Lookahead:
    """The `Belief` of a blend. Each member has one outlook for each latent function, and a say by its weight."""

    members: list[list[Outlook]]
    weights: Floats
    units: Floats | None = None  # each member's best score at the first pick

    def scores(self) -> Floats:
        scores = np.array([np.sum([outlook.scores() for outlook in member], axis=0) for member in self.members])
        if self.units is None:
            self.units = scores.max(axis=1) + 1e-300
        return self.weights @ (scores / self.units[:, None])

    def believe(self, option: int) -> None:
        for member in self.members:
            for outlook in member:
                outlook.believe(option)
