"""Judges the judges, as pure functions.

`planning` turns rows into trials. Whoever runs the audit gets a ballot for each of a trial's
`calls`, and `report` turns those into cards. `report` loads NumPy and SciPy, so import it when it
is first needed, and run it off the event loop. `planning`, `trial` and `built_in` are light.
"""
