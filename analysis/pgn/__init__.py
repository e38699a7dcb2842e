"""Games from elsewhere: from PGN files to the tables that a report is made from."""
