"""What all compiled code of the searches and the networks shares.

Compiled code lies only in folders named `kernel`, whose sources name its cache.
"""
