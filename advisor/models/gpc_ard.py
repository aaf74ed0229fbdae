"""`gpc` with a length scale for each feature (automatic relevance determination). Fingerprint bits share one."""

from functools import partial

from advisor.models.gpc import Classification
from advisor.models.protocol import Classes

TARGETS = (Classes,)

fit = partial(Classification, ard=True)
