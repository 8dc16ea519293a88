"""What an answer attributes to memory, and whether memory bears it out."""
