"""These run in another Python, from 3.8 on, and import nothing of ours."""
