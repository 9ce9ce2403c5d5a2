"""As-of features and the forecasters."""
