"""Evolving dinos: settings in, a stream of generation reports and a run folder out."""
