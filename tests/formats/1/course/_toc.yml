format: jb-book
root: chapters/index
chapters:
  - file: chapters/01_scores
  - file: chapters/assignments
  - glob: assignments/*
