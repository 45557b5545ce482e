"""What the server does besides the request loop: files in and out, the guard and the cache."""
