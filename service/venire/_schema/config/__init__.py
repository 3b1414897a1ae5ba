"""What the operator has asked for, from the config file and the environment."""
