"""The ways in which `wrap` hears of prompts and turns: hooks, a known prompt, or the screen."""
