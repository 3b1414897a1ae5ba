"""Statistics over judged rows, as pure functions.

`rows` and `correction` are light. `report` and `difference` load NumPy and SciPy, so import them
when a report is first asked for.
"""
