"""The inner loops, compiled by Numba: the split search, summaries, and the walk down a tree.

Every column, whatever its kind, is searched in the same way: as an *order* of the node's rows by
their values, missing ones last. A criterion only has to give the loss of a growing set of rows.
Run forwards and backwards along an order, that gives the loss of every cut. A learned branch for
missing values, and a subset of categories, are cuts of the same rows in another order.

Columns are sorted once, and each split partitions them stably, so a node is a range of positions.
A column with few values is not sorted: its rows are counted into one weighted *cell* for each
value and class, and the cells make a short order that is searched in just the same way.

Kernels allocate nothing, and write only to the arrays that they are handed.
"""
