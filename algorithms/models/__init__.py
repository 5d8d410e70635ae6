"""The classic models: nearest neighbours, linear and logistic regression, SVMs and naive Bayes."""
