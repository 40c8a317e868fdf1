"""The instructor's kit: from a roster to handouts, and from submissions to a gradebook."""
