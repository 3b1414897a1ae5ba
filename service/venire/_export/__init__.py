"""A judged file, told to people and programs: the terminal, CSV, JSON Lines, JUnit XML and HTML."""
