"""One vector for each row: given by the user, or made by an encoder."""
