"""The files that a course folder takes from this project, and whether they were changed since."""
