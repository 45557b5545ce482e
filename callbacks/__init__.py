"""What happens: the request loop, uploads, downloads and the one cache."""
