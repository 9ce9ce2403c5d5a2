"""The form of everything that is saved, apart from the classes that the code works with."""
