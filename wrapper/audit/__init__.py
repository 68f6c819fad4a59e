"""Set the claims in past transcripts against the commands that they record. Nothing is run."""
