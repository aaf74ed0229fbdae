"""Replaying strategies on pools whose labels are known."""
