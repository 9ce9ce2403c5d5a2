"""Next year's chance of each indicator, from what was known by the end of this year.

`model.fit` is the way in. These words are used throughout:

column: one series that is followed for every enterprise, by its position in `Columns.names`.
target: a column that is forecast, which is each indicator and then "any incident".
marked: the value of a yes/no column that is counted. For an indicator it is the bad value, and for
    any other column it is 1. The other value is called clear.
risk: the chance of the marked value.
driver: a group of features that is shown to the user as one reason.

In the shapes of arrays, k is the number of indicators and n the number of enterprises.
"""
