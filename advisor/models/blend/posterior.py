"""The members, fitted and stacked, as one posterior."""

import hashlib
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from advisor.arrays import Floats, Ints, Rng
from advisor.features.matrix import SURVEY, Features, survey
from advisor.features.views import View, scales, views
from advisor.models.believer import GaussianBelief, mean_sd
from advisor.models.blend import constants
from advisor.models.blend.classes import ClassTraining
from advisor.models.blend.kernels import roughness
from advisor.models.blend.kinship import dimensions, kinship
from advisor.models.blend.members import MEMBERS
from advisor.models.blend.numbers import NumberTraining
from advisor.models.blend.process import Process
from advisor.models.blend.stacking import completed, stack
from advisor.models.blend.thinning import bounded
from advisor.models.blend.training import Member, Training
from advisor.models.blend.trend import Trend, with_leads
from advisor.models.memory import Memory
from advisor.models.protocol import Posterior, Prediction, Results

FIRST = "rough"  # it guides the other processes
KINDS = {name: MEMBERS.load(name) for name in [FIRST, *MEMBERS.names()]}


class Blend(Posterior):
    def __init__(self, features: Features, results: Results, rng: Rng, memory: Memory) -> None:
        self.features = features
        self.pool = features
        self.candidates = features  # as they were given, with any columns that the model doesn't use
        self.memory = memory
        self.results = bounded(results, rng, constants.MOST_RESULTS)
        self.training = training_for(features, self.results, rng, memory)
        self.members: dict[str, Member] = {}
        for name, kind in KINDS.items():
            if member := kind.fit(self.training, rng, memory.within(name)):
                self.members[name] = member

        opinions = completed([member.held_out for member in self.members.values()])
        likelihoods = np.array([self.training.likelihood(opinion) for opinion in opinions])
        self.weights = stack(likelihoods, np.array([KINDS[name].WEIGHT for name in self.members]))
        self.held_out = self.training.mixed(opinions, self.weights)

        typical, places = self, self.results.rows
        if len(features) > SURVEY:
            surveyed = np.union1d(survey(len(features), len(results.rows)), results.rows)
            typical, places = self.at(features.take(surveyed)), surveyed.searchsorted(places)
        self._predict = self.training.predictor(self.held_out, typical._mixed, places, rng)

    def at(self, candidates: Features) -> Self:
        moved = copy(self)
        moved.candidates = candidates
        moved.features = candidates.only(self.pool.columns)
        for name in ("view", "_mixed", "prediction"):
            vars(moved).pop(name, None)
        return moved

    @cached_property
    def view(self) -> View:
        view = views(self.pool) if self.features is self.pool else scales(self.pool).view(self.features.values)
        guide = self.results.guide
        return with_leads(view, guide.at(self.candidates), guide) if guide else view

    @cached_property
    def prediction(self) -> Prediction:
        return self._predict(self._mixed)

    @property
    def latents(self) -> list[ProcessLatent]:
        return [
            ProcessLatent(process, self.view, name, float(weight), code, process.chosen.noise, process.prior_variance)
            for (name, member), weight in zip(self.members.items(), self.weights, strict=True)
            for code, process in zip(self.training.latents, member.processes, strict=False)
        ]

    def left_out(self) -> tuple[Results, Prediction]:
        return self.results, self._predict(self.held_out)

    def uncertainty(self, rows: Ints) -> Floats:
        return mean_sd(self.latents, [latent.spread(rows, 0)[1] for latent in self.latents])

    def belief(self, options: Ints, believed: Ints, rng: Rng) -> GaussianBelief:
        return GaussianBelief(self.latents, options, believed)

    @cached_property
    def _mixed(self) -> Floats:
        def mix() -> list[Floats]:
            opinions = completed([member.predict(self.view) for member in self.members.values()])
            return [self.training.mixed(opinions, self.weights)]

        if len(self.features) < constants.WORTH_KEEPING:
            return mix()[0]
        if self.features is self.pool:
            return self.memory.recall("pool", mix)[0]
        digest = hashlib.sha256(np.ascontiguousarray(self.features.values).data).hexdigest()[:16]
        return self.memory.recall(digest, mix)[0]


@dataclass
class ProcessLatent:
    """One of a member's processes, at the posterior's candidates."""

    process: Process
    view: View
    member: str
    weight: float
    code: int
    noise: float
    prior_variance: float

    def spread(self, rows: Ints, leading: int) -> tuple[Floats, Floats]:
        return self.process.spread(self.view.take(rows), leading)


def training_for(features: Features, results: Results, rng: Rng, memory: Memory) -> Training:
    if len(features) > SURVEY:
        view = scales(features).view(features.values[results.rows])
    else:
        view = views(features).take(results.rows)
    if guide := results.guide:
        view = with_leads(view, guide.at(features.take(results.rows)), guide)
    is_numeric = results.target.numeric
    training: Training = NumberTraining(view, results, rng, memory) if is_numeric else ClassTraining(view, results)
    sifting = 1.0 if is_numeric else float(np.interp(dimensions(features), constants.SIFTED_DIMENSIONS, (0, 1)))
    pruning = 0.0 if is_numeric else sifting  # numbers tell enough to shut features out by themselves
    rough = roughness(scales(features))
    kin = kinship(features, sifting)
    training.latents = {
        code: (readings, replace(prior, roughness=rough, kinship=kin, sifting=sifting, pruning=pruning))
        for code, (readings, prior) in training.latents.items()
    }
    if guide:
        unit = 1 if is_numeric else constants.CLASS_UNIT
        skill = float(guide.skills.max())
        restraint = skill * np.interp(len(view), constants.RESTRAINED_RESULTS, (constants.RESTRAINT, 0))
        for code, (readings, prior) in training.latents.items():
            trend = Trend.expected(view, guide.bearings[code], unit)
            freedom = min(prior.freedom, 1 - restraint)
            rougher = prior.roughness * constants.TREND_ROUGHNESS**skill
            training.latents[code] = readings, replace(prior, trend=trend, freedom=freedom, roughness=rougher)
    return training
