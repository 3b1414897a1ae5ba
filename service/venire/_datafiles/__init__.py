"""Users' files: data read in, and reports written out."""
