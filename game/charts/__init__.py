"""Figures for files. The only importer of matplotlib."""
