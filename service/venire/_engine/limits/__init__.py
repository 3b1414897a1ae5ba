"""What guards each judge and each tenant: rates, breakers, retries and spend caps."""
