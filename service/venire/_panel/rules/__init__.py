"""The criteria of a checklist that code decides, before any judge is asked."""

from venire._panel.rules.rulings import Ruling, may_be_slow, rulings_on
from venire._panel.rules.values import with_rule_values

__all__ = ["Ruling", "may_be_slow", "rulings_on", "with_rule_values"]
