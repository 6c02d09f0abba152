"""What the server can be asked to do, apart from how the request arrives."""
