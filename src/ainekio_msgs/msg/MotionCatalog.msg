# The motions that can be asked for. Latched.

string[] names  # Each motion's own name, without its aliases.
