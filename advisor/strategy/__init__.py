"""From results to a map and the next batch. Campaigns and the benchmark both run this code."""
