"""Statistics. Pure. This file imports nothing, so that serving never loads NumPy."""
