"""Assignments that are done on their pages. The scripts are in `../static/live`."""
