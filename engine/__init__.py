"""Tables in, frozen results out. No Qt and no matplotlib."""
