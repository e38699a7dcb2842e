"""From `Rules` to the tables that the kernel reads, and to compiled hooks."""
