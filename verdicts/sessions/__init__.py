"""An agent's session: each turn's snapshot and base, and what stays open between turns."""
