"""A backup is a zip of our own making, because `pg_dump` cannot move data to an older version of PostgreSQL."""
