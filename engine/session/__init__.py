"""The open Project and everything derived from it. The window and the commands are its views."""
