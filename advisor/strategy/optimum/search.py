"""Where to look: for anything feasible until there is some, and then for an improvement."""

from dataclasses import replace

import numpy as np

from advisor.arrays import Floats, Ints
from advisor.features.matrix import SURVEY, Features, unit_scaled
from advisor.strategy.mapping import Map
from advisor.strategy.optimum.improvement import Improving, expected_excess, reference_point
from advisor.strategy.optimum.problem import Problem
from advisor.strategy.samplers import DEFAULT_SAMPLER
from advisor.strategy.scores.exploring import explore
from advisor.strategy.scores.hunting import Hunting
from advisor.strategy.scoring import Appraisal, Reason, Request, on_a_survey, on_part

ANCHORS = 40  # the survey's best options, around which a large pool is searched in full
NEIGHBOURS = 100  # of each
LEAST_PRIZE = 0.3  # in sds of an objective: what meets the constraints may lie only where the objectives are poor
SEEKING = Reason("looks for a candidate that meets the constraints and can be compared")
LIKELY = Reason("likely to meet the constraints")
HOPEFUL = Reason("among the best chances of meeting the constraints")


def search(current: Map, request: Request) -> Appraisal:
    """A large pool is scored on a survey, and then again around the best of that."""
    if len(current.features) <= SURVEY:
        return _appraise(current, request)
    options = on_a_survey(_appraise, current, request).options
    nearby = _neighbours(current.features, options[:ANCHORS])
    return on_part(_appraise, *current.narrowed(np.r_[options, nearby, request.believed]), current, request)


def _appraise(current: Map, request: Request) -> Appraisal:
    problem = Problem(current)
    if len(problem.in_hand):
        return Improving(problem, request)
    if any(constraint.fit for constraint in problem.constraints):
        constraints = replace(current, outcomes=tuple(problem.constraints))
        return Hunting(constraints, request, LIKELY, HOPEFUL, _prizes(problem))
    return explore(DEFAULT_SAMPLER, SEEKING, current, request)


def _prizes(problem: Problem) -> Floats | float:
    """The first feasible result is worth more, the further its objectives are expected to beat their worst readings."""
    if not problem.objectives:
        return 1.0
    rows = np.arange(len(problem.map.features))
    excess = expected_excess(problem.means(rows), problem.sds(rows), reference_point(problem))
    return (LEAST_PRIZE + excess.mean(axis=1)) ** 2


def _neighbours(features: Features, anchors: Ints) -> Ints:
    points = unit_scaled(features)
    squares = np.einsum("ij,ij->i", points, points)
    distances = (squares - 2 * (points @ points[anchor]) for anchor in anchors)
    return np.concatenate([np.argpartition(each, NEIGHBOURS)[:NEIGHBOURS] for each in distances])
