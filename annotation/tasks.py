from annotation import uploads
from projects import jobs

jobs.register(uploads.JOB, uploads.run_import, undo=uploads.undo_import)
