from detection import detectors, preannotation, training
from projects import jobs

jobs.register(detectors.TRAIN, training.run_training)
jobs.register(detectors.ADOPT, training.run_adoption, undo=training.discard_upload)
jobs.register(detectors.PRE_ANNOTATE, preannotation.run_job)
