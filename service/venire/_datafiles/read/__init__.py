"""People's data files, read into batch rows. Start at `reading.read_file`.

`containers` turns bytes into records. `survey` keeps them, so that `recognition` can find each
field, by the options and `shapes.toml`. `layout` and `rows` then make each record a request.
"""
