"""The benchmark's report: learning curves and the paper's analyses, from the runs in a results folder."""
