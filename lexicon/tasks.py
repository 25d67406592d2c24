from lexicon import exchange
from lexicon.explanations import generating, learning
from projects import jobs

jobs.register(exchange.JOB, exchange.run_import, undo=exchange.discard_upload)
jobs.register(generating.JOB, generating.run_job)
jobs.register(learning.TUNE, learning.run_tuning)
jobs.register(learning.TAG, learning.run_tagging)
