"""What trained agents are made to play for a report, and the tables that it fills."""
