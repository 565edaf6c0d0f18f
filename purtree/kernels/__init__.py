"""The split search, compiled.

Every column, whatever its kind, is searched as a *line*: the node's rows in the order of their
values, missing ones last. A criterion only has to give the loss of a growing set of rows. Run
forwards and backwards along a line, that gives the loss of every cut. A learned branch for
missing values, and a subset of categories, are cuts of the same line in another order.

Lines are sorted once, and each split partitions them stably, so a node is a range of positions.
A column with few values keeps no line: its rows are counted into one weighted cell for each
value and class, and the cells make a short line that is searched in just the same way.
"""
