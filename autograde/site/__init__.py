"""The Sphinx extensions of the site. The files in a course's chapters/_ext load them."""
