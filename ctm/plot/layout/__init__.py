"""Where things go on a figure: the page, the view of a map, and the labels."""
