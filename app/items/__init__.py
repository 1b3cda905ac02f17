"""The texts to be coded."""
