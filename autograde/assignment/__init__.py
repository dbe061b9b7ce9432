"""An assignment: its master notebook, its key, and what students receive of them."""
