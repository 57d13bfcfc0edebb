"""Code shared by the Python scripts in the folder above."""
