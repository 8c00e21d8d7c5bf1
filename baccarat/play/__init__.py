"""What people do at a table: betting, squeezing, dealing and voiding. The table runner is here too."""
