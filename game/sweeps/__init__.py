"""Many training runs that differ in their settings, compared over seeds."""
