"""Each panel is a function that draws one view into a rectangle."""
