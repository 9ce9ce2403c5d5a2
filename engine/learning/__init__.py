"""What forecasts and studies both learn with: XGBoost, the linear solver, SHAP and the metrics."""
