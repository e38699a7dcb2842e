"""What trained agents are made to play for a report, and the tables that it fills.

`azrun status` reads the tables' definitions, so those import the compiled code only as they play.
"""
