"""The process that has an examiner write an exam. `verdicts/exams/orders.py` starts it."""
