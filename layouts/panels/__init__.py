"""The panels, and the views that arrange them."""
