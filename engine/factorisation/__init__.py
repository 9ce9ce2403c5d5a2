"""Boolean matrix factorisation: MEBF, MEBF+ and MEBF++.

A yes/no table is approximated by k patterns, each a set of columns. A row that holds a pattern is
one of its members, and a cell is covered if any of its row's patterns includes its column.
"""
