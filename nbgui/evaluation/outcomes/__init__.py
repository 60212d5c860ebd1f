"""How predictions did once the true classes are known, from the predicted file itself or from a later one."""
