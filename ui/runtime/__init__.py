"""The cache, worker processes, memory limit, web routes and launcher."""
