"""The front page: a figure from one of the chapters, and a map of them all."""
