"""Linear smoothers on one predictor."""
