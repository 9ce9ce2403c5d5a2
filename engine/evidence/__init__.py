"""The forward test of forecasts and plans."""
