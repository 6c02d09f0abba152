"""The HTTP routes. Each module has a `router`, which `app.ROUTERS` lists."""
