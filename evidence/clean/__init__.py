"""`--clean`: environments that are made from what the source declares, and kept by digest."""
