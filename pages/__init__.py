"""One script per step of a study."""
