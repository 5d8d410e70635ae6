"""The boosting lab. lab.py declares it."""
