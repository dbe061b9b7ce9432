"""From a download to the cells of each student's notebook."""
