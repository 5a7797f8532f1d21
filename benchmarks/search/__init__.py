"""The speed of search and of indexing. Run each from the project's root, as `python -m benchmarks.search.NAME`."""
