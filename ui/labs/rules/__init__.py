"""The rules lab. lab.py declares it."""
