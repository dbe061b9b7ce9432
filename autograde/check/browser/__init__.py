"""What an assignment's page runs in its web worker, in place of a Jupyter kernel."""
