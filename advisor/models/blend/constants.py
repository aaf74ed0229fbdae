"""Every constant of the blend, with its reason. Pairs are the centre and width of a normal prior on a logarithm."""

# Priors of the processes
CLASS_AMPLITUDE = (1.8, 1.9)  # wide: a boundary may be razor sharp or mostly noise
CLASS_NOISE = (0.0, 0.0)  # labels show only the amplitude's ratio to the noise, so the noise is fixed at 1
NUMBER_AMPLITUDE = (0.0, 1.0)  # warped readings have an sd of 1
NUMBER_NOISE = (-1.8, 1.0)  # a sixth of that, as is usual between replicates
SHARED_LENGTH_WIDTH = 1.0
SMOOTH_LENGTH = 0.3  # the log length for one feature, at which typical candidates are somewhat alike
ROUGH_LENGTH = 1.0
SMOOTH_LENGTH_WIDTH = 0.5  # of each feature's length about the shared one. A square doubles its effect
ROUGH_LENGTH_WIDTH = 2.0  # wide enough to shut useless features out; half of this with no sifting
SIFTED_DIMENSIONS = (10, 20)  # labels tell little, and sifting fewer unrelated features costs more than it gains
GUIDANCE = 1.2  # the power of the relevance that the rough process finds, in the prior weights of the others
FAINT = 0.5  # of a typical weight. Below it, a class's fit is more likely to follow chance than a feature
PRUNING = 0.6  # the power of its share of that, by which a faint weight shrinks
KIN_SHARE = 0.3  # of two features' squared correlation, as that of their log lengths
LINKED = 0.6  # a feature this correlated with any other is wholly one of a family
STEPPED = 0.6  # a feature with no more values than this power of the candidates is wholly a setting, not a reading
FAMILY_WIDTH = 2.0  # how far a family's lengths may part from other features', in widths of a single length
CATEGORY_WIDTH = 0.6  # of the length that a category's levels share, in the same units
LEVEL_WIDTH = 0.3  # of each level's about that
KIN_SAMPLE = 2000  # candidates enough to measure correlations
OFFSET = 0.3  # the kernel's constant term, as a share of its variance: it learns the overall level
FINGERPRINT_WEIGHT = 20  # a Tanimoto distance counts as this many features
SELDOM = 1 / 8  # of the results. A rarer class is a small region, which long lengths would pass off as noise

# An objective. A search has few results, in clusters, and fitted hyperparameters would follow their accidents
OBJECTIVE_AMPLITUDE = (0.0, 0.5)
OBJECTIVE_NOISE = (-2.0, 0.8)
LEAST_FREEDOM = 0.5  # of the lengths' usual prior widths
FULL_FREEDOM = 200  # results, from which the lengths have them in full

# The search for hyperparameters, in prior widths from their centres
AMPLITUDE_BOUNDS = (-1.5, 2.25)  # clean labels would raise the amplitude for ever
OTHER_BOUNDS = (-3.5, 3.5)
MOST_LOG_WEIGHT = 30.0  # related features move together, and a long step could overflow single precision
SEARCH = {"maxfun": 20, "maxiter": 15, "ftol": 1e-3}  # a longer search gives no better maps

# Expectation propagation
DAMPING = 0.7  # all sites move at once, and would overshoot
SWEEPS = 40  # at most
SETTLED = 0.02  # the change in a site, in posterior sds, below which it is left

# The forest
TREES = 60  # more give no better maps
FOLDS = 6  # each tree is blind to one fold, which gives every result held-out answers
TRIED = 16  # a split draws as many features as there are, with replacement, up to this
VOTE_DOUBT = 1.2  # in trees, spread over the classes: a unanimous vote is still no certainty
HELD_OUT_DOUBT = 0.4  # the same for a held-out vote, which has fewer trees
LEAST_TREE_SD = 0.05  # in warped units, for the same reason

# Stacking
PROCESS_WEIGHT = 0.4  # each process's say before any result: they predict better than the forest on most pools
FOREST_WEIGHT = 0.2
PHASES_WEIGHT = 1.0  # where phases coexist, as much as all the others
WEIGHT_PRIOR = 10  # in results: held-out likelihoods are noisy while they are few
LEAST_LIKELIHOOD = 1e-3  # one wild result must not disqualify a member
STACKING_STEPS = 15
STRETCH_PRIOR = 8  # in results: the sd follows the held-out errors only once they are many

# Leads: what earlier campaigns predict. Slopes are in usual sizes of the latent function, per unit of a lead
SLOPE = 0.7  # the prior mean: a sister campaign is usually related, and seldom the same
SLOPE_WIDTH = 0.4  # the prior sd about that
BLIND_SLOPE_WIDTH = 0.2  # and how much wider it is where there is no telling which way a lead points
SLOPE_TAIL = 0.7  # the prior sd of the log of that width, which lets results overrule a lead or reverse it
CROWDING = 0.5  # widths shrink with this power of the number of leads
CLASS_UNIT = 4.0  # the usual size of a class's latent function
TREND_LEVEL = 0.5  # the variance of a constant term: results that were chosen by a lead are not typical of the pool
RESTRAINT = 0.45  # taken off the lengths' freedom: what a trend leaves of a few results is too faint to tune them to
RESTRAINED_RESULTS = (30, 80)  # between which that wears off
TREND_ROUGHNESS = 1.8  # a trend takes the broad shape, and leaves finer detail
SKILL_RAMP = (0.15, 0.45)  # held-out correlations between which a source goes from noise to a guide
LEAD_RANGE = 3.0  # trees tell leads apart within this
LEAD_SHARE = 1 / 6  # of the trees' features
MOST_BORROWED = 2000  # results of one source that are fitted: a lead need not be exact

# Calls
FEW_RESULTS = 40  # fewer overstate a rare class, so the chances are sharpened before the calls are made

# Sizes: fitting grows with the cube of the results
MOST_RESULTS = 5000  # for a number or two classes
TUNING_READINGS = 300  # hyperparameters are fitted to at most this many
TUNING_GAPS = 3e7  # and to fewer if their gaps would be more numbers than this
ALWAYS_KEPT = 15  # of each class, so that a rare one is not lost

# Speed. None of these changes an answer beyond rounding
SINGLE_PRECISION = 1e4  # is enough while the prior variance is at most this many times a reading's
CHUNK = 2**16  # covariances computed at a time: few enough to stay in the processor's cache
BAND = 256  # rows of a triangular matrix multiplied at a time
THREADED = 1e7  # covariances from which a prediction is worth all cores
TREE_CHUNK = 8192  # candidates sent down the trees at a time
SET_WORK = 120_000  # where the trees' two ways to find answers take the same time
WORTH_KEEPING = 1000  # candidates from which a prediction is kept in memory
