"""From a repaired submission to points and advice: by a key, by ordinary tests, or by both."""
