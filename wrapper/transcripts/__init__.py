"""An agent's own record of a session, read row by row into turns. Each agent has one reader."""
