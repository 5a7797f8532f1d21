"""The admin pages of projects, documents and search. `urls.py` lists them."""
