"""How a verdict is reached. Everything in here is pure: no network, store or clock."""
