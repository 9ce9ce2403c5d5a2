"""The message for each kind of problem. A module here has the name that its kinds start with."""
