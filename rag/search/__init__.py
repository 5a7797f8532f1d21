"""Search: the indexes, and the query service that reads them."""
