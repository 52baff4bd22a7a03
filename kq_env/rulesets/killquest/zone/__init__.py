"""The Kill Zone: its furnishings and hazards, and how they are noticed, climbed and broken."""
