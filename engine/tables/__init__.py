"""Files become a Panel, in four stages. Each imports only the earlier ones.

cells: what one cell, or one column of cells, says.
files: a file's bytes become a Grid for each sheet.
sheets: each table of a Grid becomes an ExtractedTable and then, with its role, a SheetTable.
joining: SheetTables become MatchedTables, whose rows know their enterprise, and then one Panel.
"""
