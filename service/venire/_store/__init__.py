"""Redis, behind one small interface that fails quickly and recovers by itself."""

from venire._store.commands import Argument
from venire._store.diagnosis import StoreDiagnosis
from venire._store.store import Store, open_store

__all__ = ["Argument", "Store", "StoreDiagnosis", "open_store"]
