"""The network lab. lab.py declares it."""
