"""Reading and writing the tables that labs save."""
