"""What people hand in and take away: rosters, deck lists, results and sheets."""
