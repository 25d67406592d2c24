from corpus import matching, removal
from projects import jobs

jobs.register(matching.JOB, matching.run_job)
jobs.register(removal.SOURCE_JOB, removal.run_source_job)
jobs.register(removal.PROJECT_JOB, removal.run_project_job)
