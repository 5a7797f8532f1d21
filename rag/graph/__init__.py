"""The Graphiti graph: a copy of what PostgreSQL holds, which can be lost and written again at any time.

`processor`, `upkeep` and `reading` are for the rest of the product. Only `building` imports Graphiti, which takes
seconds, so it is imported where it is first needed.
"""
