"""A result in, a Plotly figure out. Nothing here computes a statistic."""
