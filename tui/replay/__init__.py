"""Playing a recorded session in the viewer's terminal."""
