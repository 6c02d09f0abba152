"""Holds the HTTP routes. Each module has a `router`, which `app.ROUTERS` lists."""
