"""From a repaired notebook to a job, and from the job's report to points and advice."""
