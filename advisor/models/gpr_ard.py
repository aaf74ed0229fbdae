"""`gpr` with a length scale for each feature (automatic relevance determination). Fingerprint bits share one."""

from functools import partial

from advisor.models.gpr import Regression
from advisor.models.protocol import Classes

TARGETS = (Classes,)

fit = partial(Regression, ard=True)
