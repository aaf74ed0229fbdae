"""From a pool table to a numeric matrix."""
