"""The real chrome://dino: a script that lets a brain play it, and a driver that runs that."""
