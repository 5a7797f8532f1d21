"""One reader a format. Each gives lines for the outline, or the rows of a clause table."""
