"""The report on a campaign. docs/report.md is its manual."""
