"""Serves the judges that `venire train` writes. `_workflows/training` makes them.

Each is one linear model over an output's features, with an encoder's outputs among them or not.
"""
