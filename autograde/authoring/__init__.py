"""Tools for those who write assignments: proofs of a key, and simulated students."""
