"""The case study's boards, a file for each chapter."""
