"""The case study's suggested settings, rules by segment, and tuning for ROC AUC."""
