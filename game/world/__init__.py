"""The rules of Chrome's dino game. Knows neither brains nor drawing."""
