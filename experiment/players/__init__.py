"""Models, baselines and simulated people, and what drives them through a session."""
