from detection import detectors, doubts, guessing, preannotation, training
from detection.discovery import scanning
from detection.learning import control, rounds
from projects import jobs

jobs.register(detectors.TRAIN, training.run_training)
jobs.register(detectors.ADOPT, training.run_adoption, undo=training.discard_upload)
jobs.register(detectors.PRE_ANNOTATE, preannotation.run_job)
jobs.register(control.JOB, rounds.run_job)
jobs.register(doubts.JOB, doubts.run_job)
jobs.register(guessing.MATCH, guessing.run_matching)
jobs.register(guessing.GUESS, guessing.run_guessing)
jobs.register(scanning.JOB, scanning.run_job, undo=scanning.discard_finds)
