"""The clustering lab. lab.py declares it."""
