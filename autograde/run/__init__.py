"""Execute a student's code, confined, and bring back what their functions return.

`driver.run` takes a keyed notebook statement by statement, and `cell_driver.run` ordinary ones
cell by cell. Each talks to a fresh process that `server` forks, `confine` locks in and `session`
serves. No key and no hidden case's result ever enters those processes.
`meter` counts their time from outside, and `failures` says whose fault an early end can be.
"""
