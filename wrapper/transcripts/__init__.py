"""Each agent's own record of a session, read row by row into turns. Nothing here is live."""
