import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from advisor.features.matrix import Features, twin_groups

values = st.sampled_from([0.0, -0.0, 1.0, -1.0, 0.1])


@given(st.lists(st.tuples(values, values), min_size=1), st.sampled_from(["C", "F"]))
def test_each_row_is_grouped_with_the_first_that_equals_it(rows, order):
    assert twin_groups(Features.of(np.array(rows, order=order))).tolist() == [rows.index(row) for row in rows]
