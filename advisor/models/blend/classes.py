"""The blend for an outcome that is a class."""

from dataclasses import replace

import numpy as np
from scipy.special import ndtr

from advisor.arrays import Floats, Ints, Rng
from advisor.features.matrix import Features
from advisor.models.blend.decision import best_rule, cautious_calls
from advisor.models.blend.kernels import kernels
from advisor.models.blend.lookahead import ClassOutlook, Lookahead, Outlook, draw_shortlist, draw_witnesses
from advisor.models.blend.process import Prior, Process
from advisor.models.blend.propagation import Readings
from advisor.models.blend.stacking import stack
from advisor.models.blend.trees import Forest
from advisor.models.blend.views import views
from advisor.models.protocol import Classes, Prediction, Request, Results

PRIOR = Prior(amplitude=(1.8, 1.9), noise=(0.0, 0.0))  # only their ratio matters, so the noise is fixed at 1
SELDOM = 1 / 8  # of the results
STUDIED = 8  # a batch looks ahead for this many classes: those most in doubt
TEMPER = 0.85  # a batch raises the chances to this power, and so looks a little further from the known boundary


class ClassFit:
    """Each kernel has one process for each class seen, against the rest; two classes need only one."""

    def __init__(self, features: Features, results: Results, rng: Rng) -> None:
        assert isinstance(results.target, Classes)
        self.rows = rows = results.rows
        seen, labels = np.unique(results.values.astype(int), return_inverse=True)
        self.latent = range(len(seen)) if len(seen) > 2 else range(1, 2)
        readings = [Readings(rows, np.zeros(len(rows)), np.where(labels == label, 1, -1)) for label in self.latent]
        self.processes = [
            [Process(kernel, each, _prior(each, len(seen)), rng) for each in readings] for kernel in kernels(features)
        ]
        forest = Forest(views(features).steps, rows, np.eye(len(seen))[labels][:, self.latent], labels, rng)

        members = [*map(_from_processes, self.processes), _from_forest(forest, len(seen))]
        self.weights = stack(np.array([held_out[labels, np.arange(len(rows))] for _, held_out in members]))
        self.chances = np.tensordot(self.weights, [pool for pool, _ in members], axes=1).T
        self.dissent = np.array([np.std([pool[code] for pool, _ in members], axis=0) for code in range(len(seen))])
        self.rule = best_rule(self.chances)
        probabilities = np.zeros((len(features), results.target.count))
        probabilities[:, seen] = self.chances
        self.prediction = Prediction(probabilities, seen[cautious_calls(self.chances, len(rows))])

    def shortlist(self, free: Ints, request: Request) -> Ints:
        return draw_shortlist(self._risk(request), free, request)

    def belief(self, options: Ints, request: Request) -> Lookahead:
        witnesses, counts = draw_witnesses(self._risk(request), request)
        rows, counts = np.r_[options, witnesses], np.r_[np.ones(len(options)), counts]
        if request.relevance is not None:
            counts = counts * request.relevance[rows]
        stakes = counts / self.rule.sizes[:, None] * self.rule.sizes.min()
        chances, dissent, cuts = self.chances[rows].T ** TEMPER, self.dissent[:, options], self._cuts()
        chances /= chances.sum(axis=0)
        doubts = (chances * (1 - chances) * stakes)[self.latent, len(options) :]
        studied = [(at, self.latent[at]) for at in np.argsort(-doubts.sum(axis=1))[:STUDIED]]
        members: list[list[Outlook]] = [
            [
                ClassOutlook(processes[at], options, witnesses, stakes[code], chances[code], dissent[code], cuts[code])
                for at, code in studied
            ]
            for processes in self.processes
        ]
        return Lookahead(members, self.weights[:-1])

    def _cuts(self) -> Floats:
        """The chance at which each class starts to be called, against a typical rival; held near even odds."""
        f1, sizes = self.rule.f1, self.rule.sizes
        rival_size = (sizes @ sizes - sizes**2) / (sizes.sum() - sizes)
        rival_f1 = (sizes @ f1 - sizes * f1) / (sizes.sum() - sizes)
        return ((f1 * rival_size + (2 - rival_f1) * sizes) / (2 * (sizes + rival_size))).clip(0.35, 0.65)

    def _risk(self, request: Request) -> Floats:
        """The expected cost of each candidate's call being wrong."""
        cuts = self._cuts()
        risk = np.minimum(self.chances * (1 - cuts), (1 - self.chances) * cuts) @ (1 / self.rule.sizes)
        risk[self.rows] = 0
        return risk if request.relevance is None else risk * request.relevance


def _prior(readings: Readings, classes: int) -> Prior:
    """Among many classes, one that is seldom seen is a small region. Long lengths would pass it off as noise."""
    return replace(PRIOR, volume=min(1, (readings.sides > 0).mean() / SELDOM) ** 2) if classes > 2 else PRIOR


def _from_processes(processes: list[Process]) -> tuple[Floats, Floats]:
    """The chance of each class (rows) for every candidate, and for every result when it is held out."""
    pool = [each.mean / np.sqrt(each.variance + each.chosen.noise) for each in processes]
    held_out = [each.posterior.held_out_mean / np.sqrt(each.posterior.held_out_variance) for each in processes]
    return _normalised(np.array(pool)), _normalised(np.array(held_out))


def _normalised(z: Floats) -> Floats:
    chances = ndtr(z if len(z) > 1 else np.concatenate([-z, z])) + 1e-9
    return chances / chances.sum(axis=0)


def _from_forest(forest: Forest, classes: int) -> tuple[Floats, Floats]:
    def shares(answers: Ints, doubt: float) -> Floats:
        votes = np.array([(answers == label).sum(axis=0, dtype=np.uint16) for label in range(classes)])
        return doubt / classes + (1 - doubt) / len(answers) * votes

    return np.hstack([shares(answers, 0.02) for answers in forest.answers()]), shares(forest.held_out(), 0.04)
