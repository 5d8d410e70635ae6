"""Ensembles of weak learners: AdaBoost, and the models that it is compared with."""
