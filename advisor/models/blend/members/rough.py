"""A Gaussian process with a Laplacian kernel, on the city-block distance between ranks."""

from dataclasses import replace

import numpy as np

from advisor.arrays import Floats, Rng
from advisor.features.views import View
from advisor.models.blend.constants import GUIDANCE, PROCESS_WEIGHT, ROUGH_LENGTH, ROUGH_LENGTH_WIDTH
from advisor.models.blend.kernels import Kernel
from advisor.models.blend.relevance import against_typical
from advisor.models.blend.training import ProcessMember, Training
from advisor.models.memory import Memory

WEIGHT = PROCESS_WEIGHT


class Laplacian(Kernel):
    power = 1
    length = ROUGH_LENGTH
    length_width = ROUGH_LENGTH_WIDTH

    def width_for(self, sifting: float) -> float:
        return self.length_width * (1 + sifting) / 2

    def points(self, view: View) -> Floats:
        return view.ranks

    def summed_gaps(self, some: Floats, others: Floats) -> Floats:
        total, gap = np.zeros((2, some.shape[1], others.shape[1]), dtype=some.dtype)
        for one, other in zip(some, others, strict=True):
            total += np.abs(np.subtract(one[:, None], other, out=gap), out=gap)
        return total

    def profile(self, distances: Floats) -> Floats:
        return np.exp(-distances)

    def slope(self, distances: Floats) -> Floats:
        return np.exp(-distances)


def fit(training: Training, rng: Rng, memory: Memory) -> ProcessMember:
    """It is the best at telling which features matter, so what it finds becomes the prior of later processes."""
    member = ProcessMember(Laplacian(), training, rng, memory)
    training.latents = {
        code: (readings, replace(prior, relevance=_relevance(process.chosen.weights) ** prior.sifting))
        for (code, (readings, prior)), process in zip(training.latents.items(), member.processes, strict=True)
    }
    return member


def _relevance(weights: Floats) -> Floats:
    return np.clip(against_typical(weights), 1e-5, 1) ** GUIDANCE
