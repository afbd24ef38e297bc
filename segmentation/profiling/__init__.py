"""Who is in each segment: means, markers, cross-tabulations, members and names."""
