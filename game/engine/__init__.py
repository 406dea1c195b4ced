"""Playing the game fast: the compiled rules, and the code that is generated for a policy."""
