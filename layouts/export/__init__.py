"""What can be taken away: code, tables and figures."""
