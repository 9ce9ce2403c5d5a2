"""Windows and Linux builds."""
