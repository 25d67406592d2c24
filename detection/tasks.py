from detection import requests
from projects import jobs


def detect(run: jobs.Run) -> jobs.Outcome:
    from detection import training  # only a worker that gets such a job pays for loading torch

    return training.run_job(run)


jobs.register(requests.JOB, detect)
