"""What several file formats share. Everything here is cheap to import."""
