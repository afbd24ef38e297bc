"""The records that every other folder passes around. They are immutable and hold only data."""
