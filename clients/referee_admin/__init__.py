"""`referee admin`: an operator's work on the store itself, with referees running or not."""
