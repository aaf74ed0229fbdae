"""The record of a campaign: its settings, its history, and the state that they replay to."""
