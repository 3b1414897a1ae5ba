"""People's data files, read into batch rows. Start at `reading.read_file`.

bytes → `encoding` → records (`table`, `json_records`) → `columns` → `rows` → `data_file`
"""
