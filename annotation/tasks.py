from annotation import uploads
from annotation.releases import building
from projects import jobs

jobs.register(uploads.JOB, uploads.run_import, undo=uploads.undo_import)
jobs.register(building.JOB, building.run_job)
