"""The studies of greenwashing, ESG, innovation and disclosure, which share one mechanism.

`forecasting.inquire` is the way in. These words are used throughout:

target: the figure that a study forecasts.
set-up: a choice of features, cleaning and model. It is either our default or the paper's.
trial: a model fitted on some examples and tested on others.
margin: a model's raw output, which is in log-odds for a yes/no target.
pulls: SHAP values, which say how far each feature moves a prediction from the average.
"""
