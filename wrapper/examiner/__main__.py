import json
import os
import signal
import sys

from ...core.stored import load
from ...verdicts.exams.orders import Job
from .worker import Worker

job = load(Job, json.load(sys.stdin.buffer))
os.environ["HOLDSUP_HOME"] = job.home  # a relative one means something else in our folder
worker = Worker(job)
signal.signal(signal.SIGTERM, worker.stop)
worker.run()
