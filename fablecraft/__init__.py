"""The Django project: settings, routes, command line and embedded services."""
