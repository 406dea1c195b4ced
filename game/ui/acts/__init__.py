"""The four acts of a generation, and the time-lapse that stands for them in a hurry."""
