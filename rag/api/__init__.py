"""The HTTP API. Its views only check access and input, then call the functions that every other front end calls."""
