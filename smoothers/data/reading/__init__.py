"""The steps of `read_table`. smoothers/data/reader.py puts them in order."""
