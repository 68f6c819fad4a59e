"""A verdict on GitHub: a job's outputs, summary and annotations, and a pull request's comment."""
