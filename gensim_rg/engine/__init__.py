"""Arrays in, arrays out: EM, the merge tree and the two ways of renormalizing."""
