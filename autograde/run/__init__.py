"""Execute a student's code, confined, and bring back what their functions return.

`driver.run` is the step itself. It talks to a fresh process that `server` forks, `confine`
locks in and `session` serves. No key and no expected result ever enters those processes.
`meter` counts their time from outside, and `failures` says whose fault an early end can be.
"""
