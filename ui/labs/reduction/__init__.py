"""The reduction lab. lab.py declares it."""
