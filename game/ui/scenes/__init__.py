"""Each scene fills the window, and says what its controls are."""
