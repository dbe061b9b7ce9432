"""What people read: grades, feedback, filled-in sheets, the report and the totals."""
