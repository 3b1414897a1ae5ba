"""Named, versioned standards to judge by: the built-in library, and the operator's own."""

from venire._panel.rubrics.library import Library, built_in_library

__all__ = ["Library", "built_in_library"]
