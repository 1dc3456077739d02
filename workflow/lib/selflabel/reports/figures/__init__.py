"""The figures. Each `draw_` function fills a figure, and returns the numbers behind it."""
